import { Random } from '../../numbers/random.ts';
import { dotProducts, indices, type Matrix, pickRows, squaredDistance, zeros } from './matrix.ts';
import { partition } from './partition.ts';

/** Beyond this exponent the kernel is under 1e-5, and counts as 0. */
const NEGLIGIBLE = 12;
const CELL_SIZE = 64;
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
 * For each point, the weighted sum of its Gaussian kernel values with the centres. Points are taken in cells of near
 * ones, and each cell skips the centres that are too far away to count, so the sums do not depend on the cells.
 */
export function kernelSums(points: Matrix, centres: Matrix, weights: Float64Array, gamma: number): Float64Array {
  const sums = new Float64Array(points.rows);
  const centreLengths = squaredLengths(centres);
  const near = new Int32Array(centres.rows);
  for (const cell of partition(points, indices(points.rows), CELL_SIZE, new Random(0))) {
    const block = pickRows(points, cell);
    const middle = meanOf(block);
    const radius = Math.sqrt(cell.reduce((most, _, row) => Math.max(most, squaredDistance(block, row, middle, 0)), 0));
    const reach = (radius + Math.sqrt(NEGLIGIBLE / gamma)) ** 2;
    let count = 0;
    for (let centre = 0; centre < centres.rows; centre++) {
      if (squaredDistance(centres, centre, middle, 0) < reach) near[count++] = centre;
    }
    const lengths = squaredLengths(block);
    const { values } = dotProducts(block, pickRows(centres, near.subarray(0, count)));
    for (let row = 0, at = 0; row < block.rows; row++) {
      let sum = 0;
      for (let place = 0; place < count; place++) {
        sum += weights[near[place]] * decay(gamma * (lengths[row] + centreLengths[near[place]] - 2 * values[at++]));
      }
      sums[cell[row]] = sum;
    }
  }
  return sums;
}

function meanOf({ rows, columns, values }: Matrix): Matrix {
  const mean = zeros(1, columns);
  for (let at = 0; at < values.length; at++) mean.values[at % columns] += values[at] / rows;
  return mean;
}

function squaredLengths({ rows, columns, values }: Matrix): Float64Array {
  const lengths = new Float64Array(rows);
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) lengths[row] += values[at] * values[at];
  }
  return lengths;
}
