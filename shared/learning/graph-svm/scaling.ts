import { type Matrix, zeros } from './matrix.ts';

/** Maps raw columns to the space in which distances are measured. */
export interface Scaling {
  columns: { column: number; mean: number; spread: number }[];
}

/** Standardises the logarithm of each column that varies. */
export function fitScaling({ rows, columns, values }: Matrix): Scaling {
  const fitted = Array.from({ length: columns }, (_, column) => {
    const known = Float64Array.from({ length: rows }, (_, row) => signedLog(values[row * columns + column])).filter(
      Number.isFinite,
    );
    const mean = known.reduce((total, value) => total + value, 0) / known.length;
    const variance = known.reduce((total, value) => total + (value - mean) ** 2, 0) / known.length;
    return { column, mean, spread: Math.sqrt(variance) };
  });
  return { columns: fitted.filter(({ spread }) => spread > 1e-9) };
}

export function scale({ columns }: Scaling, raw: Matrix): Matrix {
  const scaled = zeros(raw.rows, columns.length);
  for (let row = 0, at = 0; row < raw.rows; row++) {
    for (const { column, mean, spread } of columns) {
      const value = (signedLog(raw.values[row * raw.columns + column]) - mean) / spread;
      scaled.values[at++] = Number.isFinite(value) ? value : 0;
    }
  }
  return scaled;
}

function signedLog(value: number): number {
  return Math.sign(value) * Math.log1p(Math.abs(value));
}
