import type { Random } from '../../numbers/random.ts';
import { dotProducts, indices, type Matrix, pickRows, rowOf, transpose, zeros } from './matrix.ts';

const MOST_AXES = 48;
const ITERATIONS = 20;
/** The most multiplications to spend on the covariance, which a sample estimates well enough. */
const COVARIANCE_WORK = 1e9;
/** Keeps directions that hardly vary from being blown up to full size. */
const VARIANCE_FLOOR = 0.01;

/**
 * Axes, one a row, along which standardised points are uncorrelated and of equal spread. On logarithms these are
 * ratios, such as bytes per packet, which a dozen columns that all say "a long flow" would otherwise drown.
 */
export function whiteningAxes(points: Matrix, random: Random): Matrix {
  const sample = random.shuffle(indices(points.rows)).subarray(0, COVARIANCE_WORK / points.columns ** 2);
  const byColumn = transpose(pickRows(points, sample));
  const scatter = dotProducts(byColumn, byColumn);
  let axes = zeros(Math.min(points.columns, MOST_AXES), points.columns);
  axes.values = axes.values.map(() => random.normal());
  for (let column = 0; column < points.columns; column++)
    rowOf(scatter, column)[column] += VARIANCE_FLOOR * sample.length;

  // Orthogonal iteration: the axes turn towards the principal ones, and grow by their variances at each step.
  let variances: number[] = [];
  for (let step = 0; step < ITERATIONS; step++) {
    axes = dotProducts(axes, scatter);
    variances = orthonormalise(axes).map((length) => length / sample.length);
  }
  const whitening = {
    ...axes,
    values: axes.values.map((value, at) => value / Math.sqrt(variances[Math.floor(at / axes.columns)])),
  };
  // Turned back, each axis is one column with what the others explain taken out, which suits decision trees.
  return axes.rows === axes.columns ? dotProducts(transpose(axes), transpose(whitening)) : whitening;
}

/** Gram-Schmidt, in place. Returns each row's length once the earlier rows are taken out. */
function orthonormalise(axes: Matrix): number[] {
  const dot = (a: Float32Array, b: Float32Array): number => a.reduce((total, value, at) => total + value * b[at], 0);
  return Array.from(indices(axes.rows), (row) => {
    const axis = rowOf(axes, row);
    for (let earlier = 0; earlier < row; earlier++) {
      const other = rowOf(axes, earlier);
      const overlap = dot(axis, other);
      for (let at = 0; at < axis.length; at++) axis[at] -= overlap * other[at];
    }
    const length = Math.sqrt(dot(axis, axis));
    for (let at = 0; at < axis.length; at++) axis[at] /= length;
    return length;
  });
}
