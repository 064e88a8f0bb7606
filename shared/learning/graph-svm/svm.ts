import { indices, type Matrix, matrixOf, pickRows, rowOf, squaredDistance } from './matrix.ts';
import { solveDual } from './smo.ts';

/** A two-class SVM with the kernel exp(-gamma d²). */
export interface Svm {
  gamma: number;
  vectors: number[][];
  coefficients: number[];
  bias: number;
}

export function fitSvm(points: Matrix, signs: Int8Array, costs: Float64Array, gamma: number): Svm {
  const cache: Float32Array[] = [];
  const kernelRow = (point: number): Float32Array => {
    cache[point] ??= new Float32Array(points.rows).map((_, other) =>
      Math.exp(-gamma * squaredDistance(points, point, points, other)),
    );
    return cache[point];
  };
  const { coefficients, bias } = solveDual({
    signs,
    costs,
    diagonal: new Float32Array(points.rows).fill(1),
    kernelRow,
  });
  const support = indices(points.rows).filter((point) => coefficients[point] !== 0);
  const vectors = pickRows(points, support);
  return {
    gamma,
    vectors: Array.from(support, (_, at) => [...rowOf(vectors, at)]),
    coefficients: Array.from(support, (point) => coefficients[point]),
    bias,
  };
}

/** Above 0 on the side of the points whose sign was +1. */
export function decisionValues({ gamma, vectors, coefficients, bias }: Svm, points: Matrix): Float64Array {
  const support = matrixOf(vectors);
  return new Float64Array(points.rows).map((_, row) => {
    let total = bias;
    for (let vector = 0; vector < support.rows; vector++) {
      total += coefficients[vector] * Math.exp(-gamma * squaredDistance(points, row, support, vector));
    }
    return total;
  });
}
