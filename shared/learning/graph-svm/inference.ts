import type { Random } from '../../numbers/random.ts';
import { estimateShares, reweigh } from './class-shares.ts';
import { forestOpinion } from './forest.ts';
import { followingDensity, selfTuningGraph } from './graph.ts';
import { type Matrix, pickRows } from './matrix.ts';
import { nearestNeighbours } from './neighbours.ts';
import { bestShare, blend, type Example, type Opinion } from './opinion.ts';
import { graphOpinion } from './propagation.ts';
import { learnedMetric, pointsIn, type Space, whitenedMetric } from './space.ts';

/** What the examples imply about every point. */
export interface Inference extends Opinion {
  /** How common each class is. */
  shares: number[];
  /** The metric that served best. */
  metric: Float64Array;
}

/** The parts of the method. The ablation benchmark leaves out one at a time. */
export const EVERY_PART = { whitenedGraph: true, learnedGraph: true, density: true, forest: true, shares: true };
export type Parts = typeof EVERY_PART;

const NEIGHBOURS = 15;
const SCALE_RANK = 3;
const GRAPH_SHARE = 0.6;
/** Leans a little towards rare classes, as the F1 score does. */
const RARITY_POWER = 0.15;

/**
 * Propagates labels over two graphs. One measures distance after whitening, which needs no labels, but gives noise an
 * equal say. The other weighs the axes by what the labels show. Withheld labels decide how far to trust each.
 */
export function infer(space: Space, examples: Example[], classCount: number, random: Random, parts: Parts): Inference {
  const forest = forestOpinion(space.coordinates, examples, classCount, random);
  const propagate = (metric: Float64Array): Opinion => {
    const graph = selfTuningGraph(nearestNeighbours(pointsIn(space, metric), NEIGHBOURS, random), SCALE_RANK);
    return graphOpinion(parts.density ? followingDensity(graph) : graph, examples, forest);
  };
  const [whitened, learned] = [whitenedMetric(space), learnedMetric(forest.importance, 1.5)];
  const [byWhitened, byLearned] = [propagate(whitened), propagate(learned)];
  // The learned metric has seen every label, so the forest, whose trees have not, stands in for it.
  const trust =
    parts.whitenedGraph && parts.learnedGraph ? bestShare(byWhitened, forest, examples) : +parts.whitenedGraph;
  const { votes, heldOut } = blend(blend(byWhitened, byLearned, trust), forest, parts.forest ? GRAPH_SHARE : 1);

  const counts = new Array<number>(classCount).fill(0);
  for (const { label } of examples) counts[label]++;
  const shares = parts.shares
    ? estimateShares(pickRows(votes, space.nodeOf), counts)
    : counts.map((count) => count / examples.length);
  const factors = shares.map((share, label) => share ** (1 - RARITY_POWER) / counts[label] || 0);
  const adjusted = (probabilities: Matrix): Matrix => reweigh(probabilities, factors);
  const metric = whitened.map((weight, axis) => trust * weight + (1 - trust) * learned[axis]);
  return { votes: adjusted(votes), heldOut: adjusted(heldOut), shares, metric };
}
