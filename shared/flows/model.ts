import { type GraphSvm, train } from '../learning/graph-svm/learner.ts';
import type { Matrix } from '../learning/graph-svm/matrix.ts';
import { digest } from '../text/digest.ts';

/** A sample of flows, a few of them labelled. */
export interface TrainingSet {
  featureNames: string[];
  /** Raw values, as read. */
  features: Matrix;
  classes: string[];
  /** For each row, an index into `classes`, or `UNLABELLED`. */
  labels: Int32Array;
}

/** A training set after propagation, from which other models can learn too. */
export interface PropagatedSet extends TrainingSet {
  propagated: Int32Array;
  confidence: Float32Array;
}

export interface FlowModel {
  /** A fingerprint, by which anything derived from this model can tell that it is out of date. */
  id: string;
  featureNames: string[];
  classes: string[];
  learner: GraphSvm;
}

export function trainFlowModel(set: TrainingSet, seed: number): { model: FlowModel; sample: PropagatedSet } {
  const { featureNames, classes } = set;
  const { model: learner, propagated, confidence } = train(set.features, set.labels, seed);
  const model = { id: digest([featureNames, classes, learner]), featureNames, classes, learner };
  return { model, sample: { ...set, propagated, confidence } };
}
