import { dotProducts, indices, type Matrix, pickRows } from './matrix.ts';

/** Beyond this exponent the kernel is under 1e-6, and counts as 0. */
const NEGLIGIBLE = 14;
const STEPS = 256;
const DECAY = Float64Array.from({ length: NEGLIGIBLE * STEPS + 1 }, (_, step) => Math.exp(-step / STEPS));

/** exp(-x) to within 1e-8 of its value, several times faster than Math.exp. */
function decay(x: number): number {
  if (x >= NEGLIGIBLE) return 0;
  const step = (x * STEPS) | 0;
  const rest = x - step / STEPS;
  return DECAY[step] * (1 - rest + 0.5 * rest * rest);
}

/** Gives one point's Gaussian kernel values with every point, working each row out once. */
export function kernelRows(points: Matrix, gamma: number): (point: number) => Float32Array {
  const lengths = squaredLengths(points);
  const cache = new Array<Float32Array | undefined>(points.rows);
  const compute = (point: number): Float32Array => {
    const { values } = dotProducts(pickRows(points, [point]), points);
    for (let other = 0; other < values.length; other++) {
      values[other] = decay(Math.max(0, gamma * (lengths[point] + lengths[other] - 2 * values[other])));
    }
    return values;
  };
  return (point) => {
    cache[point] ??= compute(point);
    return cache[point];
  };
}

/** For each point, the weighted sum of its Gaussian kernel values with the centres. */
export function kernelSums(points: Matrix, centres: Matrix, weights: Float64Array, gamma: number): Float64Array {
  const sums = new Float64Array(points.rows);
  const centreLengths = squaredLengths(centres);
  const all = indices(points.rows);
  for (let first = 0; first < points.rows; first += 64) {
    const block = pickRows(points, all.subarray(first, first + 64));
    const lengths = squaredLengths(block);
    const { values } = dotProducts(block, centres);
    for (let row = 0, at = 0; row < block.rows; row++) {
      let sum = 0;
      for (let centre = 0; centre < centres.rows; centre++) {
        sum += weights[centre] * decay(gamma * (lengths[row] + centreLengths[centre] - 2 * values[at++]));
      }
      sums[first + row] = sum;
    }
  }
  return sums;
}

function squaredLengths({ rows, columns, values }: Matrix): Float64Array {
  const lengths = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) lengths[row] += values[at] * values[at];
  }
  return lengths;
}
