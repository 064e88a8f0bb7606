import { describe, expect, it } from 'vitest';
import { kernelRows } from '../../../shared/learning/graph-svm/kernel.ts';
import { solveDual } from '../../../shared/learning/graph-svm/smo.ts';
import { decisionValues, fitSvm } from '../../../shared/learning/graph-svm/svm.ts';
import { matrixOf } from '../../../shared/learning/matrix.ts';
import { Random } from '../../../shared/numbers/random.ts';

const pointsFrom = (first: number, count: number) =>
  Array.from({ length: count }, (_, at) => first + at).map((i) => [
    Math.sin(i * 1.7),
    Math.cos(i * 2.3),
    Math.sin(i * 0.37),
  ]);

/** A curved boundary, one label in 53 wrong, and three different costs. */
function decisionsAfterTrainingOn(count: number) {
  const rows = pointsFrom(0, count);
  const signs = Int8Array.from(rows, ([x, y, z], i) => (x * y + 0.3 * z > 0.1 !== (i % 53 === 0) ? 1 : -1));
  const costs = Float64Array.from(rows, (_, i) => 1 + 2 * (i % 3));
  const svm = fitSvm({ points: matrixOf(rows), signs, costs, gamma: 2 }, new Random(1));
  return [...decisionValues(svm, matrixOf(pointsFrom(9000, 8)))];
}

const largestGap = (a: number[], b: number[]) => Math.max(...a.map((value, at) => Math.abs(value - b[at])));

describe('the SVM', () => {
  it('gives x = -1 and x = +1 multipliers of a half and no bias, with a linear kernel', () => {
    const x = [-1, 1];
    const { coefficients, bias } = solveDual({
      signs: Int8Array.from(x),
      costs: Float64Array.of(1, 1),
      diagonal: Float32Array.of(1, 1),
      kernelRow: (point) => Float32Array.from(x, (other) => x[point] * other),
    });
    expect([...coefficients]).toEqual([-0.5, 0.5]);
    expect(bias).toBeCloseTo(0, 9);
  });

  it('is given a kernel whose diagonal is exactly 1, as its steps assume', () => {
    const rowOf = kernelRows(matrixOf(pointsFrom(0, 50).map((point) => point.map((value) => 30 + value))), 50);
    expect(new Set(Array.from({ length: 50 }, (_, point) => rowOf(point)[point]))).toEqual(new Set([1]));
  });

  // The expected values are LIBSVM's, through scikit-learn: SVC(C=1, gamma=2, tol=1e-6), with the costs as weights.
  it("matches LIBSVM's decision values", () => {
    expect(
      largestGap(decisionsAfterTrainingOn(300), [-1.1237, 2.2805, 0.6704, 2.1221, 1.2658, -0.8861, 1.9625, -0.9144]),
    ).toBeLessThan(0.002);
  });

  it("stays close to LIBSVM's on a problem that it solves a sample at a time", () => {
    expect(
      largestGap(decisionsAfterTrainingOn(5000), [-1.7684, 3.2677, 1.3119, 1.268, 1.0306, -0.8566, 2.7572, -1.618]),
    ).toBeLessThan(0.15);
  });
});
