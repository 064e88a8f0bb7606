import { UserError } from '../../errors.ts';
import type { Random } from '../../numbers/random.ts';
import { distinctRows } from './distinct.ts';
import { dotProducts, indices, type Matrix, pickRows, rowOf, zeros } from './matrix.ts';
import { type ColumnScaling, fitScaling, scale } from './scaling.ts';
import { whiteningAxes } from './whitening.ts';

/** A table's distinct rows as points, and the axes along which they may be compared. */
export interface Space {
  scaling: ColumnScaling[];
  /** In standardised logarithms. */
  points: Matrix;
  /** For each row of the table, its point. */
  nodeOf: Int32Array;
  /** One a row: first each column by itself, then the whitening axes. */
  axes: Matrix;
  /** Each point's place along each of `axes`. */
  coordinates: Matrix;
}

export function spaceOf(features: Matrix, random: Random): Space {
  const scaling = fitScaling(features);
  if (scaling.length === 0) throw new UserError('Every row is the same in every column, so there is nothing to learn.');
  const { points, nodeOf } = distinctRows(scale(scaling, features));
  const { columns } = points;
  const whitening = whiteningAxes(points, random);
  const axes = zeros(columns + whitening.rows, columns);
  for (let column = 0; column < columns; column++) rowOf(axes, column)[column] = 1;
  axes.values.set(whitening.values, columns * columns);

  const whitened = dotProducts(points, whitening);
  const coordinates = zeros(points.rows, axes.rows);
  for (let node = 0; node < points.rows; node++) {
    coordinates.values.set(rowOf(points, node), node * axes.rows);
    coordinates.values.set(rowOf(whitened, node), node * axes.rows + columns);
  }
  return { scaling, points, nodeOf, axes, coordinates };
}

/** A metric gives each axis its share of the squared distance. This one shares it equally among the whitening axes. */
export function whitenedMetric({ points, axes }: Space): Float64Array {
  return new Float64Array(axes.rows).fill(1 / (axes.rows - points.columns), points.columns);
}

/** A metric that favours the axes that told the labels apart. The higher the power, the more so. */
export function learnedMetric(importance: Float64Array, power: number): Float64Array {
  const weights = importance.map((value) => value ** power);
  const total = weights.reduce((a, b) => a + b);
  return weights.map((weight) => weight / total);
}

const MOST_AXES = 32;

/** The metric's weightiest axes, stretched so that plain distance along them is the metric's. */
export function axesOf({ axes }: Space, metric: Float64Array): Matrix {
  const weightiest = indices(axes.rows)
    .filter((axis) => metric[axis] > 0)
    .sort((a, b) => metric[b] - metric[a] || a - b)
    .subarray(0, MOST_AXES);
  const picked = pickRows(axes, weightiest);
  const stretch = (at: number): number => Math.sqrt(metric[weightiest[Math.floor(at / axes.columns)]]);
  return { ...picked, values: picked.values.map((value, at) => value * stretch(at)) };
}

export function pointsIn(space: Space, metric: Float64Array): Matrix {
  return dotProducts(space.points, axesOf(space, metric));
}
