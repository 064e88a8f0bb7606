import { type Matrix, zeros } from './matrix.ts';

/** How to standardise one column's logarithm. Values beyond those seen in training count as the nearest seen. */
export interface ColumnScaling {
  column: number;
  low: number;
  high: number;
  mean: number;
  spread: number;
}

/** Leaves out the columns that do not vary. */
export function fitScaling({ rows, columns, values }: Matrix): ColumnScaling[] {
  const fitted = Array.from({ length: columns }, (_, column) => {
    const logs = new Float64Array(rows);
    let [known, total, low, high] = [0, 0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    for (let at = column; at < values.length; at += columns) {
      if (!Number.isFinite(values[at])) continue;
      const value = signedLog(values[at]);
      logs[known++] = value;
      total += value;
      low = Math.min(low, value);
      high = Math.max(high, value);
    }
    const mean = total / known;
    const squares = logs.subarray(0, known).reduce((sum, value) => sum + (value - mean) ** 2, 0);
    return { column, low, high, mean, spread: Math.sqrt(squares / known) };
  });
  return fitted.filter(({ low, high }) => high > low);
}

/** A missing value counts as the mean. */
export function scale(scaling: readonly ColumnScaling[], raw: Matrix): Matrix {
  const scaled = zeros(raw.rows, scaling.length);
  for (const [place, { column, low, high, mean, spread }] of scaling.entries()) {
    for (let row = 0; row < raw.rows; row++) {
      const value = Math.min(high, Math.max(low, signedLog(raw.values[row * raw.columns + column])));
      scaled.values[row * scaling.length + place] = (value - mean) / spread || 0;
    }
  }
  return scaled;
}

function signedLog(value: number): number {
  return value < 0 ? -Math.log(1 - value) : Math.log(1 + value);
}
