import { sum } from '../../numbers/lists.ts';
import { Random } from '../../numbers/random.ts';
import { pickRows } from '../matrix.ts';
import { descend, type Learner, learnerOf } from './adam.ts';
import { createNetwork, type Network, weightGradient } from './network.ts';
import { lossSlopes, pgd, type Strategy } from './pgd.ts';
import { rewards, type Update } from './reward.ts';
import { advantages, type Choices, chooseStrategies, createStrategyNetwork, reinforceGradient } from './strategy.ts';
import { type Batch, batchOf, joined, type Task, targetsOf } from './task.ts';

export interface Plan {
  /** `learned` is LAS-AT. The others are what it is measured against. */
  strategies: 'learned' | 'random' | Strategy;
  hiddenWidths: number[];
  /** How many rows of each kind make a batch. */
  batch: { exposed: number; untouched: number };
  /** The compute to spend, in forward passes of one row through the target network. */
  passes: number;
  learningRate: number;
  seed: number;
}

/** All that training carries from one update to the next. */
export interface Training {
  target: Learner;
  strategist: Learner;
  passes: number;
  /** For each equal part of the budget: how many attacks were made, and the sums of their settings. */
  history: (Strategy & { attacks: number })[];
}

/** The paper's attack for fixed training, and for judging the lookahead. */
export const STANDARD_ATTACK: Strategy = { radius: 1, step: 0.25, steps: 10 };

/** The strategy network learns once in this many updates of the target. */
const STRATEGY_INTERVAL = 20;
const STRATEGY_RATE = 0.01;
/** Compute spent on attacking is not spent on learning. This is a PGD step's price when a whole batch is attacked. */
const STEP_PRICE = 0.2;
const HISTORY_PARTS = 20;
/** What one row costs, in forward passes. */
const COST = { forward: 1, inputGradient: 2, weightGradient: 3 };

/**
 * Adversarial training with a learnable attack strategy (LAS-AT; Jia et al., 2022). Trains in place until the budget is
 * spent (true) or `pause` asks to stop (false). Each update draws from a seed of its own, so training that is paused,
 * saved and resumed ends with the very same weights.
 */
export function continueTraining(
  training: Training,
  task: Task,
  plan: Plan,
  pause: (shareDone: number) => boolean = () => false,
): boolean {
  while (training.passes < plan.passes) {
    new Round(training, task, plan).play();
    if (training.passes < plan.passes && pause(training.passes / plan.passes)) return false;
  }
  return true;
}

export function startTraining(task: Task, plan: Plan): Training {
  const random = new Random(plan.seed);
  const inputs = batchOf(task, task.exposed.subarray(0, 1)).inputs.columns;
  return {
    target: learnerOf(createNetwork([inputs, ...plan.hiddenWidths, task.classCount], 1, random)),
    strategist: learnerOf(createStrategyNetwork(inputs, random)),
    passes: 0,
    history: [],
  };
}

/** The mean attack in each equal part of the training so far. */
export function meanStrategies({ history }: Training): Strategy[] {
  return history.map(({ attacks, radius, step, steps }) => ({
    radius: radius / attacks,
    step: step / attacks,
    steps: steps / attacks,
  }));
}

/** One update of the target network and, when its turn has come, one of the strategy network. */
class Round {
  readonly #training: Training;
  readonly #task: Task;
  readonly #plan: Plan;
  readonly #random: Random;
  readonly #shareDone: number;

  constructor(training: Training, task: Task, plan: Plan) {
    this.#training = training;
    this.#task = task;
    this.#plan = plan;
    this.#random = new Random(plan.seed * 1_000_003 + training.target.updates + 1);
    this.#shareDone = training.passes / plan.passes;
  }

  play(): void {
    const { target, strategist } = this.#training;
    const { strategies: source } = this.#plan;
    const rows = this.#draw('exposed');
    let update: Update;
    if (typeof source === 'object') {
      update = this.#prepare(rows, new Array(rows.length).fill(source));
    } else {
      // Left untrained, the strategy network draws uniformly: that is `random`, which is not charged for it.
      const choices = chooseStrategies(strategist, batchOf(this.#task, rows).inputs, this.#random);
      update = this.#prepare(rows, choices.strategies);
      if (source === 'learned') this.#learnStrategy(choices, update);
    }
    descend(target, update.gradient, update.rate);
  }

  #prepare(rows: Int32Array, strategies: Strategy[]): Update {
    const { target } = this.#training;
    this.#record(strategies);
    const attacked = this.#attack(target, rows, strategies);
    const { inputs, targets } = joined(attacked, batchOf(this.#task, this.#draw('untouched')));
    this.#spend(target, inputs.rows * COST.weightGradient);
    // The rate holds for half of the training, then falls to zero.
    const rate = this.#plan.learningRate * Math.min(1, 2 * (1 - this.#shareDone));
    return { attacked, gradient: weightGradient(target, inputs, targets), rate };
  }

  #learnStrategy(choices: Choices, update: Update): void {
    const { target, strategist } = this.#training;
    const count = choices.strategies.length;
    this.#spend(strategist, count * COST.forward);
    if ((target.updates + 1) % STRATEGY_INTERVAL !== 0) return;
    const exposed = this.#draw('exposed');
    const untouched = batchOf(this.#task, this.#draw('untouched'));
    const earned = rewards(target, update, {
      attacked: (trial) => joined(this.#attack(trial, exposed, new Array(count).fill(STANDARD_ATTACK)), untouched),
      clean: joined(batchOf(this.#task, exposed), untouched),
    });
    const batchRows = count + untouched.inputs.rows;
    const gains = advantages(earned, choices, (STEP_PRICE * count) / batchRows);
    descend(strategist, reinforceGradient(strategist, choices, gains), STRATEGY_RATE);
    this.#spend(target, 2 * batchRows * COST.weightGradient + 3 * count * COST.forward);
    this.#spend(strategist, count * COST.weightGradient);
  }

  #draw(kind: 'exposed' | 'untouched'): Int32Array {
    return new Int32Array(this.#plan.batch[kind]).map(() => this.#random.pick(this.#task[kind]));
  }

  #attack(network: Network, rows: Int32Array, strategies: Strategy[]): Batch {
    const task = this.#task;
    const slopes = lossSlopes(network, task.threat, pickRows(task.rows, rows), targetsOf(task, rows));
    this.#spend(network, sum(strategies.map(({ steps }) => steps)) * COST.inputGradient);
    return batchOf(task, rows, pgd(slopes, task.threat, strategies, this.#random));
  }

  #spend(network: Network, passes: number): void {
    this.#training.passes += (passes * network.weights.length) / this.#training.target.weights.length;
  }

  #record(strategies: Strategy[]): void {
    const { history } = this.#training;
    if (history.length <= this.#shareDone * HISTORY_PARTS) history.push({ attacks: 0, radius: 0, step: 0, steps: 0 });
    const part = history[history.length - 1];
    for (const { radius, step, steps } of strategies) {
      part.attacks++;
      part.radius += radius;
      part.step += step;
      part.steps += steps;
    }
  }
}
