import { type Matrix, squaredDistance } from './matrix.ts';

/** Each row's `count` nearest other rows, nearest first. */
export interface Neighbours {
  count: number;
  rows: Int32Array;
  squaredDistances: Float32Array;
}

export function nearestNeighbours(points: Matrix, wanted: number): Neighbours {
  const count = Math.min(wanted, points.rows - 1);
  const rows = new Int32Array(points.rows * count);
  const squaredDistances = new Float32Array(points.rows * count).fill(Number.POSITIVE_INFINITY);
  const offer = (row: number, other: number, distance: number): void => {
    let at = (row + 1) * count - 1;
    if (distance >= squaredDistances[at]) return;
    for (; at > row * count && squaredDistances[at - 1] > distance; at--) {
      squaredDistances[at] = squaredDistances[at - 1];
      rows[at] = rows[at - 1];
    }
    squaredDistances[at] = distance;
    rows[at] = other;
  };
  for (let a = 0; a < points.rows; a++) {
    for (let b = 0; b < a; b++) {
      const distance = squaredDistance(points, a, points, b);
      offer(a, b, distance);
      offer(b, a, distance);
    }
  }
  return { count, rows, squaredDistances };
}
