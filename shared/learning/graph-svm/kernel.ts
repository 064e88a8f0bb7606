import { type Matrix, squaredDistance } from '../matrix.ts';

/** Beyond this exponent the kernel is under 1e-5, and counts as 0. */
const NEGLIGIBLE = 12;
const STEPS = 256;
const DECAY = Float64Array.from({ length: NEGLIGIBLE * STEPS + 1 }, (_, step) => Math.exp(-step / STEPS));

/** exp(-x) to within 1e-8 of its value, several times faster than Math.exp. */
function decay(x: number): number {
  if (x >= NEGLIGIBLE) return 0;
  const step = x > 0 ? (x * STEPS) | 0 : 0;
  const rest = x - step / STEPS;
  return DECAY[step] * (1 - rest + 0.5 * rest * rest);
}

/**
 * Gives one point's Gaussian kernel values with every point, working each row out once. It takes no short cut through
 * dot products, whose rounding moves the diagonal off 1 and can leave the solver swinging between two near twins.
 */
export function kernelRows(points: Matrix, gamma: number): (point: number) => Float32Array {
  const cache = new Array<Float32Array | undefined>(points.rows);
  const compute = (point: number): Float32Array => {
    const row = new Float32Array(points.rows);
    for (let other = 0; other < row.length; other++)
      row[other] = decay(gamma * squaredDistance(points, point, points, other));
    return row;
  };
  return (point) => {
    cache[point] ??= compute(point);
    return cache[point];
  };
}

/**
 * For each point, the weighted sum of its Gaussian kernel values with the centres. Classifying spends its time here,
 * so it takes four points and two centres at once: eight products for every six numbers loaded.
 */
export function kernelSums(points: Matrix, centres: Matrix, weights: Float64Array, gamma: number): Float64Array {
  const width = points.columns + 2;
  const [left, right] = [extended(points, 4, 1, gamma, 0), extended(centres, 2, -2 * gamma, gamma, 1)];
  const paddedWeights = new Float64Array(right.length / width);
  paddedWeights.set(weights);
  const sums = new Float64Array(left.length / width);
  for (let row = 0; row < sums.length; row += 4) {
    for (let centre = 0, j = 0; centre < paddedWeights.length; centre += 2) {
      let a0 = 0;
      let a1 = 0;
      let a2 = 0;
      let a3 = 0;
      let b0 = 0;
      let b1 = 0;
      let b2 = 0;
      let b3 = 0;
      for (let i = row * width, end = i + 4 * width; i < end; i += 4, j += 2) {
        const a = right[j];
        const b = right[j + 1];
        a0 += a * left[i];
        b0 += b * left[i];
        a1 += a * left[i + 1];
        b1 += b * left[i + 1];
        a2 += a * left[i + 2];
        b2 += b * left[i + 2];
        a3 += a * left[i + 3];
        b3 += b * left[i + 3];
      }
      const first = paddedWeights[centre];
      const second = paddedWeights[centre + 1];
      sums[row] += first * decay(a0) + second * decay(b0);
      sums[row + 1] += first * decay(a1) + second * decay(b1);
      sums[row + 2] += first * decay(a2) + second * decay(b2);
      sums[row + 3] += first * decay(a3) + second * decay(b3);
    }
  }
  return sums.subarray(0, points.rows);
}

/**
 * Rows times `factor`, interleaved in groups, each with two more columns: its squared length times gamma, at
 * `lengthAt`, and a 1. A point's dot product with a centre is then gamma times their squared distance.
 */
function extended(
  { rows, columns, values }: Matrix,
  group: number,
  factor: number,
  gamma: number,
  lengthAt: 0 | 1,
): Float64Array {
  const width = columns + 2;
  const laidOut = new Float64Array(Math.ceil(rows / group) * group * width);
  for (let row = 0, from = 0; row < rows; row++) {
    let at = (row - (row % group)) * width + (row % group);
    let length = 0;
    for (let column = 0; column < columns; column++, from++, at += group) {
      laidOut[at] = factor * values[from];
      length += values[from] * values[from];
    }
    laidOut[at + group * lengthAt] = gamma * length;
    laidOut[at + group * (1 - lengthAt)] = 1;
  }
  return laidOut;
}
