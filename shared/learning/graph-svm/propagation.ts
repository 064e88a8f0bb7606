import type { Graph } from './graph.ts';

const STEPS = 60;

/** Solves (I - aS) f = (1 - a) y with S = D^-1/2 W D^-1/2 (Zhou et al., 2004). */
export function spread({ nodes, starts, targets, weights }: Graph, sources: Float64Array, reach: number): Float64Array {
  const damping = new Float64Array(nodes).map(
    (_, node) => 1 / Math.sqrt(weights.subarray(starts[node], starts[node + 1]).reduce((a, b) => a + b, 1e-12)),
  );
  const scores = sources.slice();
  for (let step = 0; step < STEPS; step++) {
    for (let node = 0; node < nodes; node++) {
      let inflow = 0;
      for (let at = starts[node]; at < starts[node + 1]; at++) {
        inflow += weights[at] * damping[targets[at]] * scores[targets[at]];
      }
      scores[node] = reach * damping[node] * inflow + (1 - reach) * sources[node];
    }
  }
  return scores;
}
