import { describe, expect, it } from 'vitest';
import { type Features, Scorer, UnclearTally } from '../../../shared/detection/hopper/scoring.ts';

const PAST: [Features, certainty: number][] = [
  [[10, 10, 10], 1],
  [[5, 0, 2], 1 / 2],
  [[5, 8, 8], 1 / 2],
  [[1, 3, 0], 1],
];

function history() {
  const paths = new UnclearTally();
  for (const [features, certainty] of PAST) paths.add(...features, certainty, true);
  return [paths.close(0)];
}

describe('the score of an UNCLEAR path', () => {
  it('is the product of the certainty-weighted shares of less suspicious paths', () => {
    const scorer = new Scorer(history(), 2);
    const expected = [0, 5 / 36, 1 / 27, 2 / 9];
    for (const [at, [features]] of PAST.entries()) expect(scorer.score(...features)).toBeCloseTo(expected[at], 12);
    expect(scorer.score(4, 0, 1)).toBeCloseTo(10 / 27, 12);
  });

  it('must reach that of the last past path that the budget had room for', () => {
    expect(new Scorer(history(), 2).threshold).toBeCloseTo(5 / 36, 12);
  });

  it('need only reach the lowest when the budget has room for them all', () => {
    expect(new Scorer(history(), 150).threshold).toBe(0);
  });

  it('cannot alert against an empty history', () => {
    const scorer = new Scorer([], 150);
    expect(scorer.score(0, 0, 0)).toBe(0);
    expect(scorer.threshold).toBe(Number.POSITIVE_INFINITY);
  });
});
