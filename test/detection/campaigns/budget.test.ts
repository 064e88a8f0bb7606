import { expect, it } from 'vitest';
import { spendBudget } from '../../../shared/detection/campaigns/budget.ts';

const standings = (weights: number[], budget: number, day = 0) => {
  const campaigns = weights.map((weight) => ({
    weight,
    evidence: weight,
    footholds: [],
    suspects: [],
    continues: undefined,
  }));
  return spendBudget(campaigns, { budget, line: -5, day }).rulings.map(({ standing }) => standing);
};

it('keeps a quiet day quiet, and lists a dozen near misses', () => {
  expect(standings(Array(30).fill(-6), 5)).toEqual(Array(12).fill('near-miss'));
});

it('raises no more ordinary alerts than the budget', () => {
  expect(standings([-2, -3, -4, -4.5], 2)).toEqual(['alert', 'alert', 'near-miss', 'near-miss']);
});

it('never drops overwhelming evidence', () => {
  expect(standings([9, 8, 7, -3, -4], 1)).toEqual([...Array(3).fill('overwhelming'), 'alert', 'near-miss']);
});

it('spreads a fractional budget over days', () => {
  expect([0, 1, 2, 3].flatMap((day) => standings([-3], 0.5, day))).toEqual([
    'near-miss',
    'alert',
    'near-miss',
    'alert',
  ]);
});
