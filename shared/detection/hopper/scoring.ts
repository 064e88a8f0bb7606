import { HISTORY_DAYS } from '../../paths/recent-days.ts';
import type { Day } from '../../time/days.ts';

/**
 * Days of history for: the rarest login before the changepoint, the rarest from it on, and the path's two ends.
 * Smaller is more suspicious.
 */
export type Features = readonly [before: number, after: number, endpoints: number];

const VALUES = HISTORY_DAYS + 1;

/** One day's UNCLEAR paths, with their features as of that day. Judged later, a path would be part of its own history. */
export interface UnclearPaths {
  day: Day;
  /** The summed certainty at each value of each feature. */
  certainty: Float64Array;
  /** How many paths that reached a host new to their person had each combination of features. */
  candidates: Map<number, number>;
}

export function noUnclearPaths(day: Day): UnclearPaths {
  return { day, certainty: new Float64Array(3 * VALUES), candidates: new Map() };
}

export function addUnclearPath(paths: UnclearPaths, features: Features, certainty: number, candidate: boolean): void {
  for (let feature = 0; feature < 3; feature++) paths.certainty[feature * VALUES + features[feature]] += certainty;
  if (!candidate) return;
  const packed = (features[0] * VALUES + features[1]) * VALUES + features[2];
  paths.candidates.set(packed, (paths.candidates.get(packed) ?? 0) + 1);
}

/** Scores an UNCLEAR path by how many past ones were less suspicious, feature by feature. */
export class Scorer {
  /** The lowest score that alerts: that of the past candidate at rank `alertsInHistory`. Infinite if there is none. */
  readonly threshold: number;
  readonly #shareAbove = new Float64Array(3 * VALUES);

  constructor(history: readonly UnclearPaths[], alertsInHistory: number) {
    for (let feature = 0; feature < 3; feature++) {
      const shares = this.#shareAbove.subarray(feature * VALUES, (feature + 1) * VALUES);
      let total = 0;
      for (let value = VALUES - 1; value >= 0; value--) {
        shares[value] = total;
        for (const { certainty } of history) total += certainty[feature * VALUES + value];
      }
      for (let value = 0; value < VALUES; value++) shares[value] /= total || 1;
    }
    this.threshold = this.#scoreAtRank(history, alertsInHistory);
  }

  score([before, after, endpoints]: Features): number {
    return this.#shareAbove[before] * this.#shareAbove[VALUES + after] * this.#shareAbove[2 * VALUES + endpoints];
  }

  #scoreAtRank(history: readonly UnclearPaths[], rank: number): number {
    const counts = new Map<number, number>();
    for (const { candidates } of history) {
      for (const [packed, paths] of candidates) counts.set(packed, (counts.get(packed) ?? 0) + paths);
    }
    const ranked = [...counts].map(([packed, paths]) => ({ score: this.score(unpack(packed)), paths }));
    let lowest = Number.POSITIVE_INFINITY;
    let passed = 0;
    for (const { score, paths } of ranked.sort((a, b) => b.score - a.score)) {
      lowest = score;
      passed += paths;
      if (passed >= rank) break;
    }
    return lowest;
  }
}

function unpack(packed: number): Features {
  return [Math.floor(packed / VALUES ** 2), Math.floor(packed / VALUES) % VALUES, packed % VALUES];
}
