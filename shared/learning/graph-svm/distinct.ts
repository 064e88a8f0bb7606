import { type Matrix, pickRows, rowHashes, squaredDistance } from '../matrix.ts';

export interface DistinctRows {
  points: Matrix;
  /** For each original row, its row in `points`. */
  nodeOf: Int32Array;
}

/** Merges identical rows. Flows have many, and they would fill each other's neighbour lists. */
export function distinctRows(all: Matrix): DistinctRows {
  const firstRows: number[] = [];
  const nodeByHash = new Map<number, number>();
  const nodeOf = rowHashes(all).map((hash, row) => {
    for (; nodeByHash.has(hash); hash++) {
      const node = nodeByHash.get(hash) as number;
      if (squaredDistance(all, row, all, firstRows[node]) === 0) return node;
    }
    nodeByHash.set(hash, firstRows.length);
    return firstRows.push(row) - 1;
  });
  return { points: pickRows(all, firstRows), nodeOf };
}
