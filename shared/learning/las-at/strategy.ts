import { deviation, mean } from '../../numbers/lists.ts';
import type { Random } from '../../numbers/random.ts';
import { type Matrix, rowOf, zeros } from '../matrix.ts';
import { createNetwork, logProbabilities, type Network, weightGradient } from './network.ts';
import type { Strategy } from './pgd.ts';

/** The options for each setting of an attack. Radii and steps are shares of the budget. */
export const MENU = {
  radius: [0.5, 0.75, 1, 1.25, 1.5],
  step: [0.25, 0.5, 0.75, 1, 1.25],
  steps: [1, 2, 3, 5, 8],
};

export interface Choices {
  inputs: Matrix;
  strategies: Strategy[];
  /** 1 at each option that was drawn, in the layout of the network's outputs. */
  drawn: Matrix;
  /** For each row, minus the log-probability of its draw. */
  surprise: Float32Array;
}

const SETTINGS = ['radius', 'step', 'steps'] as const;
const HIDDEN_WIDTH = 16;
/** Rewarding unlikely draws keeps every option in play while the target network changes. */
const ENTROPY_BONUS = 0.05;

/** One softmax for each setting. Until it is trained, it draws every option equally often. */
export function createStrategyNetwork(inputs: number, random: Random): Network {
  return createNetwork([inputs, HIDDEN_WIDTH, SETTINGS.length * MENU.radius.length], SETTINGS.length, random);
}

/** Draws a strategy for each row. */
export function chooseStrategies(network: Network, inputs: Matrix, random: Random): Choices {
  const logs = logProbabilities(network, inputs);
  const drawn = zeros(logs.rows, logs.columns);
  const surprise = new Float32Array(logs.rows);
  const strategies = Array.from({ length: logs.rows }, (_, row) => {
    const [radius, step, steps] = SETTINGS.map((setting, head) => {
      const options = MENU[setting];
      const first = row * logs.columns + head * options.length;
      const option = random.weighted(options.map((_, at) => Math.exp(logs.values[first + at])));
      drawn.values[first + option] = 1;
      surprise[row] -= logs.values[first + option];
      return options[option];
    });
    return { radius, step, steps };
  });
  return { inputs, strategies, drawn, surprise };
}

/** How much better each row's draw did than the batch's average, in standard deviations. */
export function advantages(rewards: Float32Array, { strategies, surprise }: Choices, stepPrice: number): Float32Array {
  return standardised(
    standardised(rewards).map(
      (reward, row) => reward + ENTROPY_BONUS * surprise[row] - stepPrice * strategies[row].steps,
    ),
  );
}

/** REINFORCE: descending this gradient ascends the mean of reward x log p(draw). */
export function reinforceGradient(
  network: Network,
  { inputs, drawn }: Pick<Choices, 'inputs' | 'drawn'>,
  rewards: Float32Array,
): Float32Array {
  const targets = zeros(drawn.rows, drawn.columns);
  for (const [row, reward] of rewards.entries()) {
    rowOf(targets, row).set(rowOf(drawn, row).map((chosen) => chosen * reward));
  }
  return weightGradient(network, inputs, targets);
}

export function standardised(values: Float32Array): Float32Array {
  const middle = mean(values);
  const spread = deviation(values);
  return values.map((value) => (spread > 0 ? (value - middle) / spread : 0));
}
