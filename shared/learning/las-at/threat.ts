import type { Matrix } from '../matrix.ts';

/**
 * What an attacker can do to a row, as a set of knobs. A knob at 0 changes nothing, and at 1 spends the whole budget,
 * so a radius is a share of the budget whatever the table holds.
 */
export interface Threat extends Knobs {
  perturb(rows: Matrix, knobs: Matrix): Perturbed;
}

export interface Knobs {
  knobCount: number;
  /** -1 if a knob turns both ways, 0 if the attacker can only add. */
  lowest: -1 | 0;
}

export interface Perturbed {
  rows: Matrix;
  /** Turns a gradient with respect to the perturbed rows into one with respect to the knobs. */
  pullBack(gradient: Matrix): Matrix;
}

/** The L-infinity ball: each value moves by up to `epsilon`, and stays between `low` and `high`. */
export function boxThreat(columns: number, epsilon: number, low: number, high: number): Threat {
  return {
    knobCount: columns,
    lowest: -1,
    perturb(rows, knobs) {
      const values = new Float32Array(rows.values.length);
      for (let at = 0; at < values.length; at++) {
        values[at] = clamp(rows.values[at] + epsilon * knobs.values[at], low, high);
      }
      // The range is ignored on the way back, or a value at its edge could never leave it.
      const pullBack = (gradient: Matrix): Matrix => {
        const slopes = new Float32Array(values.length);
        for (let at = 0; at < slopes.length; at++) slopes[at] = epsilon * gradient.values[at];
        return { ...gradient, values: slopes };
      };
      return { rows: { ...rows, values }, pullBack };
    },
  };
}

/** Written without a branch: under attack half of all values sit at an edge, and no processor can guess which. */
export function clamp(value: number, low: number, high: number): number {
  return (Math.abs(value - low) - Math.abs(value - high) + low + high) / 2;
}
