import { type Learner, trialStep } from './adam.ts';
import { losses, type Network, weightGradient } from './network.ts';
import { standardised } from './strategy.ts';
import type { Batch } from './task.ts';

/** The update that the target network is about to make. */
export interface Update {
  /** The rows that were attacked with the drawn strategies. */
  attacked: Batch;
  gradient: Float32Array;
  rate: number;
}

/** Other rows, on which the trial copy of the target network is judged. */
export interface Exam {
  /** Under a fixed attack on the network that is given. */
  attacked(network: Network): Batch;
  clean: Batch;
}

/** Robustness counts twice as much as clean accuracy, as in the authors' code. */
const ALPHA = 0.5;
const BETA = 0.25;

/**
 * Each row's reward, L1 + alpha L2 + beta L3 (Jia et al., 2022). L1 is the target's loss on the attacked row. L2 and L3
 * are minus the attacked and the clean loss of a copy that takes one step on the batch, and is then thrown away. The
 * three have unrelated scales, so each is standardised over the batch.
 */
export function rewards(target: Learner, update: Update, exam: Exam): Float32Array {
  const { attacked, gradient, rate } = update;
  const trial = trialStep(target, gradient, rate);
  const before = losses(target, attacked.inputs, attacked.targets);

  // One figure for the whole batch would not say whose strategy earned it. To first order, a row's part in lowering
  // the exam's loss is the product of their gradients, which is also how far a small step on the exam lowers the row's.
  const credit = ({ inputs, targets }: Batch): Float32Array => {
    const nudged = trialStep(target, weightGradient(trial, inputs, targets), rate / 10);
    return losses(nudged, attacked.inputs, attacked.targets).map((after, row) => before[row] - after);
  };
  const [l1, l2, l3] = [before, credit(exam.attacked(trial)), credit(exam.clean)].map(standardised);
  return l1.map((loss, row) => loss + ALPHA * l2[row] + BETA * l3[row]);
}
