import { describe, expect, it } from 'vitest';
import {
  createNetwork,
  inputGradient,
  logProbabilities,
  losses,
  weightGradient,
} from '../../../shared/learning/las-at/network.ts';
import { pickRows, rowOf } from '../../../shared/learning/matrix.ts';
import { sum } from '../../../shared/numbers/lists.ts';
import { Random } from '../../../shared/numbers/random.ts';
import { expectGradient, filled } from './gradients.ts';

describe.each([1, 3])('a network with %i softmaxes', (heads) => {
  const random = new Random(heads);
  const network = createNetwork([5, 8, 6], heads, random);
  network.weights = network.weights.map(() => random.normal() / 2);
  const inputs = filled(4, 5, () => random.normal());
  const targets = filled(4, 6, () => random.next());
  const totalLoss = () => sum(losses(network, inputs, targets));

  it('has a gradient by inputs that matches finite differences', () => {
    expectGradient(inputGradient(network, inputs, targets).values, inputs.values, totalLoss);
  });

  it('has a gradient by weights that matches finite differences', () => {
    expectGradient(weightGradient(network, inputs, targets), network.weights, () => totalLoss() / inputs.rows);
  });

  it('gives a row the same probabilities wherever it is in a long table', () => {
    const table = filled(1030, 5, () => random.normal());
    const last = rowOf(logProbabilities(network, table), 1029);
    expect(last).toEqual(logProbabilities(network, pickRows(table, [1029])).values);
    expect(sum(last.map(Math.exp))).toBeCloseTo(heads, 4);
  });
});
