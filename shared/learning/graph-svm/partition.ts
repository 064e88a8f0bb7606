import type { Random } from '../../numbers/random.ts';
import { type Matrix, squaredDistance } from '../matrix.ts';

/** Reorders `rows` into cells of at most `size` and at least half that, halving along the line between two points. */
export function partition(points: Matrix, rows: Int32Array, size: number, random: Random): Int32Array[] {
  if (rows.length <= size) return [rows];
  const half = rows.length >> 1;
  selectSmallest(placesAlong(points, rows, random.pick(rows), random.pick(rows)), rows, half);
  return [rows.subarray(0, half), rows.subarray(half)].flatMap((side) => partition(points, side, size, random));
}

/** Inside `partition`, this loop can make V8 throw the compiled code away at every call. */
function placesAlong(points: Matrix, rows: Int32Array, from: number, to: number): Float64Array {
  const along = new Float64Array(rows.length);
  for (let at = 0; at < rows.length; at++) {
    along[at] = squaredDistance(points, rows[at], points, from) - squaredDistance(points, rows[at], points, to);
  }
  return along;
}

/** Hoare's selection: moves the `count` smallest keys, with their rows, to the front. */
function selectSmallest(keys: Float64Array, rows: Int32Array, count: number): void {
  for (let low = 0, high = keys.length - 1; low < high; ) {
    const pivot = keys[count];
    let [i, j] = [low, high];
    while (i <= j) {
      while (keys[i] < pivot) i++;
      while (keys[j] > pivot) j--;
      if (i > j) break;
      const key = keys[i];
      const row = rows[i];
      keys[i] = keys[j];
      rows[i++] = rows[j];
      keys[j] = key;
      rows[j--] = row;
    }
    if (j < count) low = i;
    if (count < i) high = j;
  }
}
