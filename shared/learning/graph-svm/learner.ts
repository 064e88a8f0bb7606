import { UserError } from '../../errors.ts';
import { selfTuningGraph } from './graph.ts';
import { argMax, indices, type Matrix, rowOf, zeros } from './matrix.ts';
import { nearestNeighbours } from './neighbours.ts';
import { spread } from './propagation.ts';
import { fitScaling, type Scaling, scale } from './scaling.ts';
import { decisionValues, fitSvm, type Svm } from './svm.ts';

export const UNLABELLED = -1;

/** A trained model. It is plain data, so JSON holds it. */
export interface GraphSvm {
  scaling: Scaling;
  /** One machine for each class against the rest. Two classes need only the second's. */
  machines: Svm[];
}

export interface Training {
  model: GraphSvm;
  /** Each row's class: as given, or as propagated. `UNLABELLED` where no label reached it. */
  propagated: Int32Array;
  /** From 0 to 1. A given label has 1. */
  confidence: Float32Array;
}

export interface Classification {
  classes: Int32Array;
  /** A column for each class. Each row sums to 1. */
  scores: Matrix;
}

/** Learns from raw rows, of which a few have a class (0, 1, ...) and the rest are `UNLABELLED`. */
export function train(features: Matrix, labels: Int32Array, _seed: number): Training {
  const classCount = labels.reduce((most, label) => Math.max(most, label + 1), 0);
  if (new Set(labels.filter((label) => label !== UNLABELLED)).size < 2) {
    throw new UserError('Learning needs labels of at least two classes.');
  }
  const scaling = fitScaling(features);
  const points = scale(scaling, features);
  const graph = selfTuningGraph(nearestNeighbours(points, 10), 7);
  const sourcesOf = (wanted: number): Float64Array => Float64Array.from(labels, (label) => Number(label === wanted));
  const mass = Array.from(indices(classCount), (label) => spread(graph, sourcesOf(label), 0.9));
  const propagated = labels.slice();
  const confidence = new Float32Array(labels.length).fill(1);
  for (const row of indices(labels.length).filter((row) => labels[row] === UNLABELLED)) {
    const shares = mass.map((scores) => scores[row]);
    const total = shares.reduce((a, b) => a + b);
    if (total > 0) propagated[row] = argMax(shares);
    confidence[row] = total > 0 ? (classCount * (Math.max(...shares) / total) - 1) / (classCount - 1) : 0;
  }
  const costs = Float64Array.from(confidence, (weight) => 10 * weight);
  const machines = Array.from(indices(classCount).subarray(classCount === 2 ? 1 : 0), (wanted) => {
    const signs = Int8Array.from(propagated, (label) => (label === wanted ? 1 : -1));
    return fitSvm(points, signs, costs, 7 / points.columns);
  });
  return { model: { scaling, machines }, propagated, confidence };
}

export function classify({ scaling, machines }: GraphSvm, features: Matrix): Classification {
  const points = scale(scaling, features);
  const margins = machines.map((machine) => decisionValues(machine, points));
  if (margins.length === 1) margins.unshift(margins[0].map((margin) => -margin));
  const scores = zeros(points.rows, margins.length);
  const classes = indices(points.rows).map((row) => {
    const odds = margins.map((margin) => Math.exp(margin[row]));
    const total = odds.reduce((a, b) => a + b);
    rowOf(scores, row).set(odds.map((value) => value / total));
    return argMax(odds);
  });
  return { classes, scores };
}
