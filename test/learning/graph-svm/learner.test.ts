import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { UserError } from '../../../shared/errors.ts';
import { classify, train, UNLABELLED } from '../../../shared/learning/graph-svm/learner.ts';
import { suggest } from '../../../shared/learning/graph-svm/suggestion.ts';
import { matrixOf } from '../../../shared/learning/matrix.ts';
import { Random } from '../../../shared/numbers/random.ts';

/** Rows around each class's centre on a logarithmic scale, with `noise` columns that say nothing. */
function clumps(centres: number[][], sizes: number[], { seed = 1, noise = 0 } = {}) {
  const random = new Random(seed);
  const truth = sizes.flatMap((size, label) => new Array<number>(size).fill(label));
  const rows = truth.map((label) => [
    ...centres[label].map((centre) => Math.exp(centre + 0.3 * random.normal())),
    ...Array.from({ length: noise }, () => Math.exp(3 * random.normal())),
  ]);
  return { rows, truth };
}

const firstOfEach = (truth: number[], count: number) =>
  Int32Array.from(truth, (label, row) => (row - truth.indexOf(label) < count ? label : UNLABELLED));

const accuracy = (classes: Int32Array, truth: number[]) =>
  truth.filter((label, row) => classes[row] === label).length / truth.length;

const CENTRES = [
  [1, 1],
  [4, 1],
  [1, 4],
];

describe('the learner', () => {
  it('follows a curved shape from three labels a class', () => {
    const random = new Random(3);
    const truth = Array.from({ length: 600 }, (_, row) => Number(row >= 300));
    const rows = truth.map((moon, row) => {
      const angle = Math.PI * (row % 300 < 3 ? (0.5 + (row % 300)) / 3 : random.next());
      const [x, y] = moon ? [1 - Math.cos(angle), 0.5 - Math.sin(angle)] : [Math.cos(angle), Math.sin(angle)];
      return [20 + x + 0.06 * random.normal(), 20 + y + 0.06 * random.normal()];
    });
    const { model } = train(matrixOf(rows), firstOfEach(truth, 3), 1);
    expect(accuracy(classify(model, matrixOf(rows)).classes, truth)).toBeGreaterThan(0.97);
  });

  it('tells three classes apart in fresh rows, despite useless columns, after a trip through JSON', () => {
    const [seen, fresh] = [1, 2].map((seed) => clumps(CENTRES, [200, 200, 200], { seed, noise: 8 }));
    const { model } = train(matrixOf(seen.rows), firstOfEach(seen.truth, 8), 1);
    const { classes, scores } = classify(JSON.parse(JSON.stringify(model)), matrixOf(fresh.rows));
    expect(accuracy(classes, fresh.truth)).toBeGreaterThan(0.97);
    expect(scores.values[0] + scores.values[1] + scores.values[2]).toBeCloseTo(1, 5);
  });

  it('sees that a class is rare although half of the labels are its', () => {
    const { rows, truth } = clumps(
      [
        [1, 1],
        [2, 2],
      ],
      [950, 50],
    );
    const { shares, propagated } = train(matrixOf(rows), firstOfEach(truth, 20), 1);
    expect(shares[1]).toBeLessThan(0.1);
    expect(accuracy(propagated, truth)).toBeGreaterThan(0.98);
  });

  it('gives the same answers whatever the units', () => {
    const { rows, truth } = clumps(
      [
        [1, 1],
        [1.5, 1.5],
      ],
      [150, 150],
    );
    const inOtherUnits = rows.map(([a, b]) => [a / 1024, b * 2 ** 20]);
    const [first, second] = [rows, inOtherUnits].map((some) => train(matrixOf(some), firstOfEach(truth, 5), 1));
    expect(second.propagated).toEqual(first.propagated);
  });

  it('copes with duplicate rows, constant columns, gaps and infinities', () => {
    const { rows, truth } = clumps(CENTRES, [100, 100]);
    const odd = [Number.NaN, Number.POSITIVE_INFINITY, 1, 2, 3];
    const messy = rows.map((_, row) => [...rows[row - (row % 20)], 7, Number.NaN, odd[row % 5]]);
    const { model } = train(matrixOf(messy), firstOfEach(truth, 30), 1);
    expect(accuracy(classify(model, matrixOf(messy)).classes, truth)).toBe(1);
  });

  it('refuses one class, or rows that are all alike', () => {
    expect(() => train(matrixOf([[1], [2]]), Int32Array.of(1, UNLABELLED), 1)).toThrow(UserError);
    expect(() => train(matrixOf([[1], [1]]), Int32Array.of(0, 1), 1)).toThrow(/nothing to learn/);
  });

  it('gives proper scores for any small table, even with labels that contradict each other', () => {
    const cell = fc.constantFrom(0, 1, -1, 2.5, 1e-30, 1e30, -1e9, Number.NaN, Number.NEGATIVE_INFINITY);
    const row = fc.tuple(fc.array(cell, { minLength: 2, maxLength: 2 }), fc.integer({ min: UNLABELLED, max: 2 }));
    const property = fc.property(fc.array(row, { maxLength: 12 }), (more) => {
      const table = [[[0, 0], 0], [[1, 1], 1], ...more] as [number[], number][];
      const features = matrixOf(table.map(([values]) => values));
      const { model } = train(
        features,
        Int32Array.from(table, ([, label]) => label),
        1,
      );
      const { scores } = classify(JSON.parse(JSON.stringify(model)), features);
      expect(scores.values.every((score) => score >= 0 && score <= 1)).toBe(true);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe('suggestions', () => {
  it('cover every clump when there are no labels yet', () => {
    const { rows, truth } = clumps(CENTRES, [300, 100, 30]);
    const picked = suggest(matrixOf(rows), new Int32Array(truth.length).fill(UNLABELLED), 8, 1);
    expect(new Set(picked.map((row) => truth[row])).size).toBe(3);
  });

  it('go to the rows in doubt', () => {
    const { rows, truth } = clumps(
      [
        [1, 1],
        [5, 1],
        [3, 1],
      ],
      [300, 300, 60],
    );
    const labels = firstOfEach(truth, 10).map((label) => (label === 2 ? UNLABELLED : label));
    const picked = suggest(matrixOf(rows), labels, 6, 1);
    expect(picked.filter((row) => truth[row] === 2).length).toBeGreaterThanOrEqual(3);
  });

  it('leave out labelled rows and copies', () => {
    const picked = suggest(matrixOf([[1], [1], [5], [5], [9]]), Int32Array.of(0, -1, -1, -1, -1), 5, 1);
    expect(picked.toSorted()).toEqual([2, 4]);
  });
});
