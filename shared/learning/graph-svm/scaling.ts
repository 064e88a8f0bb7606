import { type Matrix, zeros } from '../matrix.ts';

/** How to standardise one column's logarithm. Values beyond those seen in training count as the nearest seen. */
export interface ColumnScaling {
  column: number;
  /** The scale is even below this size, and logarithmic above it. */
  unit: number;
  low: number;
  high: number;
  mean: number;
  spread: number;
}

/** A column's unit is the size of its small values, so it makes no difference whether times are in seconds or in µs. */
const SMALL_QUANTILE = 0.03;

/** Leaves out the columns that do not vary. */
export function fitScaling({ rows, columns, values }: Matrix): ColumnScaling[] {
  return Array.from({ length: columns }).flatMap((_, column) => {
    const all = new Float32Array(rows);
    let count = 0;
    for (let at = column; at < values.length; at += columns) if (Number.isFinite(values[at])) all[count++] = values[at];
    const known = all.subarray(0, count).sort();
    if (known[0] === known[count - 1]) return [];
    const unit = unitOf(known);
    let [total, squares] = [0, 0];
    for (let at = 0; at < count; at++) total += signedLog(known[at] / unit);
    const mean = total / count;
    for (let at = 0; at < count; at++) squares += (signedLog(known[at] / unit) - mean) ** 2;
    return { column, unit, low: known[0], high: known[count - 1], mean, spread: Math.sqrt(squares / count) };
  });
}

/** A missing value counts as the mean. */
export function scale(scaling: readonly ColumnScaling[], raw: Matrix): Matrix {
  const scaled = zeros(raw.rows, scaling.length);
  for (let row = 0; row < raw.rows; row++) {
    for (let place = 0; place < scaling.length; place++) {
      const { column, unit, low, high, mean, spread } = scaling[place];
      const value = Math.min(high, Math.max(low, raw.values[row * raw.columns + column]));
      scaled.values[row * scaling.length + place] = (signedLog(value / unit) - mean) / spread || 0;
    }
  }
  return scaled;
}

/** A column that runs well below zero has no small values to speak of, and is left nearly as it is. */
function unitOf(sorted: Float32Array): number {
  const small = (some: Float32Array): number => some[Math.floor(SMALL_QUANTILE * some.length)] ?? 0;
  const firstPositive = sorted.findLastIndex((value) => value <= 0) + 1;
  return Math.max(small(sorted.subarray(firstPositive)), -small(sorted)) || 1;
}

function signedLog(value: number): number {
  return value < 0 ? -Math.log(1 - value) : Math.log(1 + value);
}
