/** A numeric table, row by row. NaN is a missing value. */
export interface Matrix {
  rows: number;
  columns: number;
  values: Float32Array;
}

export function zeros(rows: number, columns: number): Matrix {
  return { rows, columns, values: new Float32Array(rows * columns) };
}

export function matrixOf(rows: readonly (readonly number[])[]): Matrix {
  return { rows: rows.length, columns: rows[0]?.length ?? 0, values: Float32Array.from(rows.flat()) };
}

/** A view of one row: writing to it changes the matrix. */
export function rowOf({ columns, values }: Matrix, row: number): Float32Array {
  return values.subarray(row * columns, (row + 1) * columns);
}

export function pickRows(matrix: Matrix, rows: ArrayLike<number>): Matrix {
  const picked = zeros(rows.length, matrix.columns);
  for (let at = 0; at < rows.length; at++) picked.values.set(rowOf(matrix, rows[at]), at * matrix.columns);
  return picked;
}

export function squaredDistance(a: Matrix, rowA: number, b: Matrix, rowB: number): number {
  const { columns, values: left } = a;
  const right = b.values;
  let total = 0;
  for (let i = rowA * columns, j = rowB * columns, end = i + columns; i < end; i++, j++) {
    const gap = left[i] - right[j];
    total += gap * gap;
  }
  return total;
}

/** 0, 1, ... up to `length - 1`. */
export function indices(length: number): Int32Array {
  return new Int32Array(length).map((_, index) => index);
}

/** Where the first of the largest values is. */
export function argMax(values: ArrayLike<number>): number {
  let best = 0;
  for (let at = 1; at < values.length; at++) if (values[at] > values[best]) best = at;
  return best;
}
