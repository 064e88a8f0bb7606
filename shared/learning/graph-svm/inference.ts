import type { Random } from '../../numbers/random.ts';
import {
  areHardCases,
  estimateShares,
  isSkewed,
  labelShares,
  massFactors,
  meanVotes,
  withRecruits,
} from './class-shares.ts';
import { forestOpinion } from './forest.ts';
import { followingDensity, type Graph, selfTuningGraph } from './graph.ts';
import { nearestNeighbours } from './neighbours.ts';
import { bestShare, blend, constantOpinion, type Example, type Opinion, reweigh, reweighOpinion } from './opinion.ts';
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
export const EVERY_PART = {
  whitenedGraph: true,
  learnedGraph: true,
  density: true,
  forest: true,
  skewCorrection: true,
  classMass: true,
};
export type Parts = typeof EVERY_PART;

const NEIGHBOURS = 15;
const SCALE_RANK = 7;
const SHARPNESS = 2;
const IMPORTANCE_POWER = 1.5;
const GRAPH_SHARE = 0.7;
/** The forest answers for the graph only where no label reaches. */
const UNREACHED_WEIGHT = 1e-4;
const BACKGROUND_WEIGHT = 0.2;

/** The methods that vote, and how their votes are put together. */
interface Panel {
  forest: Opinion;
  graphs: Graph[];
  /** Its verdict, taking the labels' shares at face value. */
  opinion: Opinion;
  combine(byGraphs: Opinion[], byForest: Opinion): Opinion;
  metric: Float64Array;
}

/** Propagates the labels, allowing for how they seem to have been chosen: at random, for doubt, or by class. */
export function infer(space: Space, examples: Example[], classCount: number, random: Random, parts: Parts): Inference {
  const { forest, graphs, opinion, combine, metric } = convene(space, examples, classCount, random, parts);
  const nodes = random.shuffle(space.nodeOf.slice());
  const conclude = (final: Opinion, shares: number[]): Inference => {
    const factors = parts.classMass ? massFactors(final.votes, shares, nodes) : shares.map(() => 1);
    return { ...reweighOpinion(final, factors), shares, metric };
  };
  const means = meanVotes(opinion.votes, nodes);
  if (areHardCases(examples, opinion.heldOut, means)) return conclude(opinion, means);
  const labelled = labelShares(examples, classCount);
  const shares = estimateShares(opinion, examples, nodes);
  if (!parts.skewCorrection || !isSkewed(examples, shares)) return conclude(opinion, labelled);

  // The labels overstate a rare class, which then claims ground that no label covers. So the graphs give that ground
  // to the classes by their shares, and the forest learns again with likely members of the others added.
  const factors = shares.map((share, label) => share / labelled[label] || 0);
  const background = constantOpinion(opinion, labelled);
  const tempered = graphs.map((graph) =>
    reweighOpinion(graphOpinion(graph, examples, background, BACKGROUND_WEIGHT), factors),
  );
  const more = withRecruits(examples, reweigh(opinion.votes, factors), shares, nodes);
  const { votes } = forestOpinion(space.coordinates, more, classCount, random);
  // The recruits were chosen with every label in view, so only the first forest can be tested on withheld ones.
  return conclude(combine(tempered, { votes, heldOut: reweigh(forest.heldOut, factors) }), shares);
}

/**
 * One graph measures distance after whitening, which needs no labels, but gives noise an equal say. The other weighs
 * the axes by what a forest makes of the labels. Withheld labels decide how far to trust each.
 */
function convene(space: Space, examples: Example[], classCount: number, random: Random, parts: Parts): Panel {
  const forest = forestOpinion(space.coordinates, examples, classCount, random);
  const [whitened, learned] = [whitenedMetric(space), learnedMetric(forest.importance, IMPORTANCE_POWER)];
  const graphs = [whitened, learned].map((metric) => {
    const neighbours = nearestNeighbours(pointsIn(space, metric, random), NEIGHBOURS, random);
    const graph = selfTuningGraph(neighbours, SCALE_RANK, SHARPNESS);
    return parts.density ? followingDensity(graph) : graph;
  });
  const opinions = graphs.map((graph) => graphOpinion(graph, examples, forest, UNREACHED_WEIGHT));
  // The learned metric has seen every label, so the forest, whose trees have not, stands in for it.
  const trust =
    parts.whitenedGraph && parts.learnedGraph ? bestShare(opinions[0], forest, examples) : Number(parts.whitenedGraph);
  const combine: Panel['combine'] = ([first, second], byForest) =>
    blend(blend(first, second, trust), byForest, parts.forest ? GRAPH_SHARE : 1);
  const metric = whitened.map((weight, axis) => trust * weight + (1 - trust) * learned[axis]);
  return { forest, graphs, opinion: combine(opinions, forest), combine, metric };
}
