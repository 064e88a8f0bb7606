import type { Graph } from './graph.ts';
import { type Matrix, rowOf, zeros } from './matrix.ts';
import { type Example, FOLDS, type Opinion } from './opinion.ts';

/** The share of what reaches a node that it passes on. A labelled node stands partly in other labels' way. */
const PASSED_ON = 0.99;
const PASSED_ON_BY_LABELLED = 0.5;
const SWEEPS = 30;

/** Spreads each class's labels along the graph. A point's probabilities are the shares of what reaches it. */
export function graphOpinion(graph: Graph, examples: readonly Example[], fallback: Opinion): Opinion {
  const classCount = fallback.votes.columns;
  const sources = zeros(graph.nodes, FOLDS * classCount);
  const passes = new Float32Array(graph.nodes).fill(PASSED_ON);
  for (const { node, label, fold } of examples) {
    rowOf(sources, node)[fold * classCount + label] += 1;
    passes[node] = PASSED_ON_BY_LABELLED;
  }
  const reached = diffuse(graph, sources, passes, SWEEPS);
  const sharesAt = (node: number, withheld: number, otherwise: Float32Array, shares: Float32Array): void => {
    let total = 1e-20;
    for (let label = 0; label < classCount; label++) {
      shares[label] = 1e-20 * otherwise[label];
      for (let fold = 0; fold < FOLDS; fold++) {
        if (fold !== withheld) shares[label] += reached.values[(node * FOLDS + fold) * classCount + label];
      }
      total += shares[label];
    }
    for (let label = 0; label < classCount; label++) shares[label] /= total - 1e-20 || 1;
  };
  const [votes, heldOut] = [zeros(graph.nodes, classCount), zeros(examples.length, classCount)];
  for (let node = 0; node < graph.nodes; node++) sharesAt(node, -1, rowOf(fallback.votes, node), rowOf(votes, node));
  for (const { index, node, fold } of examples)
    sharesAt(node, fold, rowOf(fallback.heldOut, index), rowOf(heldOut, index));
  return { votes, heldOut };
}

/** Gauss-Seidel sweeps towards: each node's value = its source + `passes` times its neighbours' weighted mean. */
export function diffuse(
  { nodes, starts, targets, weights }: Graph,
  sources: Matrix,
  passes: Float32Array,
  sweeps: number,
): Matrix {
  const { columns } = sources;
  const values = sources.values.slice();
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (let node = 0; node < nodes; node++) {
      const end = starts[node + 1];
      for (let column = 0; column < columns; column++) {
        let inflow = 0;
        let degree = 0;
        for (let at = starts[node]; at < end; at++) {
          inflow += weights[at] * values[targets[at] * columns + column];
          degree += weights[at];
        }
        values[node * columns + column] = sources.values[node * columns + column] + (passes[node] * inflow) / degree;
      }
    }
  }
  return { ...sources, values };
}
