import { indices, type Matrix, pickRows, squaredDistance } from '../matrix.ts';

export interface DistinctRows {
  points: Matrix;
  /** For each original row, its row in `points`. */
  nodeOf: Int32Array;
}

/** Merges identical rows. Flows have many, and they would fill each other's neighbour lists. */
export function distinctRows(all: Matrix): DistinctRows {
  const { rows, columns, values } = all;
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  const firstRows: number[] = [];
  const nodeByHash = new Map<number, number>();
  const nodeOf = indices(rows).map((row) => {
    let hash = 0;
    for (let at = row * columns; at < (row + 1) * columns; at++)
      hash = Math.imul(hash ^ (hash >>> 15) ^ bits[at], 0x9e3779b1);
    for (; nodeByHash.has(hash); hash++) {
      const node = nodeByHash.get(hash) as number;
      if (squaredDistance(all, row, all, firstRows[node]) === 0) return node;
    }
    nodeByHash.set(hash, firstRows.length);
    return firstRows.push(row) - 1;
  });
  return { points: pickRows(all, firstRows), nodeOf };
}
