import { expect } from 'vitest';
import { zeros } from '../../../shared/learning/matrix.ts';

export function filled(rows: number, columns: number, draw: () => number) {
  const matrix = zeros(rows, columns);
  return { ...matrix, values: matrix.values.map(draw) };
}

/** Compares a gradient with central differences of `measure`, which reads `values`. */
export function expectGradient(gradient: Float32Array, values: Float32Array, measure: () => number, nudge = 1e-3) {
  const differences = Array.from(values, (value, at) => {
    values[at] = value + nudge;
    const above = measure();
    values[at] = value - nudge;
    const below = measure();
    values[at] = value;
    return (above - below) / (2 * nudge);
  });
  expect(gradient).toHaveLength(values.length);
  expect(Math.hypot(...differences)).toBeGreaterThan(0);
  const error = Math.hypot(...differences.map((difference, at) => difference - gradient[at]));
  expect(error / Math.hypot(...differences)).toBeLessThan(0.005);
}
