import { EVERY_PART, type Parts } from '../../learning/graph-svm/inference.ts';
import { classify, type GraphSvm, train, UNLABELLED } from '../../learning/graph-svm/learner.ts';
import { type ColumnScaling, fitScaling, scale } from '../../learning/graph-svm/scaling.ts';
import { type Matrix, matrixOf, rowOf, squaredDistance } from '../../learning/matrix.ts';
import { sum } from '../../numbers/lists.ts';
import type { Features } from './features.ts';

export interface Example {
  features: Features;
  threat: boolean;
}

const FOLDS = 5;

/** Threats are so rare among near misses that, correcting for class shares, the learner would call everything harmless. */
const PARTS: Parts = { ...EVERY_PART, skewCorrection: false, classMass: false };

/**
 * Five graph semi-supervised SVMs, each blind to a fifth of the verdicts. Each is tested on that fifth, and new alerts
 * get their average. An opinion runs from -1, harmless, to 1, a threat.
 */
export class Panel {
  /** For each example, the opinion of the model that never saw its verdict. */
  readonly heldOut: number[] = [];
  readonly #examples: readonly Example[];
  readonly #columns: string[];
  readonly #models: GraphSvm[] = [];
  readonly #scaling: ColumnScaling[];
  readonly #points: Matrix;

  constructor(examples: readonly Example[], unjudged: readonly Features[]) {
    const rows = [...examples.map(({ features }) => features), ...unjudged];
    this.#examples = examples;
    this.#columns = [...new Set(rows.flatMap(Object.keys))].sort();
    const table = this.#tableOf(rows);
    this.#scaling = fitScaling(table);
    this.#points = scale(this.#scaling, table);

    const folds = foldsOf(examples);
    for (let fold = 0; fold < FOLDS; fold++) {
      const isShown = (at: number): boolean => at < examples.length && folds[at] !== fold;
      const labels = Int32Array.from(rows, (_, at) => (isShown(at) ? Number(examples[at].threat) : UNLABELLED));
      const { model } = train(table, labels, fold, PARTS);
      const opinions = opinionsOf(model, this.#tableOf(rows.slice(0, examples.length)));
      for (const at of folds.keys()) if (folds[at] === fold) this.heldOut[at] = opinions[at];
      this.#models.push(model);
    }
  }

  /** The opinion on each row, and the index of the nearest example on that side. */
  consider(rows: readonly Features[]): { opinion: number; like: number }[] {
    if (rows.length === 0) return [];
    const table = this.#tableOf(rows);
    const points = scale(this.#scaling, table);
    const votes = this.#models.map((model) => opinionsOf(model, table));
    return rows.map((_, row) => {
      const opinion = sum(votes.map((opinions) => opinions[row])) / FOLDS;
      const distances = this.#examples.map(({ threat }, at) =>
        threat === opinion > 0 ? squaredDistance(points, row, this.#points, at) : Number.POSITIVE_INFINITY,
      );
      return { opinion, like: distances.indexOf(Math.min(...distances)) };
    });
  }

  #tableOf(rows: readonly Features[]): Matrix {
    return matrixOf(rows.map((features) => this.#columns.map((name) => features[name] ?? Number.NaN)));
  }
}

/** Each class is cut into runs, in the order given, so that a campaign's alerts seldom vouch for each other. */
function foldsOf(examples: readonly Example[]): number[] {
  return examples.map((example) => {
    const peers = examples.filter(({ threat }) => threat === example.threat);
    return Math.floor((FOLDS * peers.indexOf(example)) / peers.length);
  });
}

/** The SVM's margin, which its two scores are the softmax of. Beyond the support vectors, it says no more. */
function opinionsOf(model: GraphSvm, table: Matrix): number[] {
  const { scores } = classify(model, table);
  return Array.from({ length: table.rows }, (_, row) => {
    const [harmless, threat] = rowOf(scores, row);
    return Math.max(-1, Math.min(1, Math.log(threat / harmless) / 2));
  });
}
