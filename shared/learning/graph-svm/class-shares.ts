import { type Matrix, zeros } from './matrix.ts';

const STEPS = 30;

/**
 * How common each class is among the points. People label what catches their eye, so the labels' own shares are
 * believed only as far as the points bear them out (by expectation-maximisation: Saerens, Latinne and Decaestecker, 2002).
 */
export function estimateShares(votes: Matrix, labelCounts: readonly number[]): number[] {
  const labels = labelCounts.reduce((a, b) => a + b);
  const labelled = labelCounts.map((count) => count / labels);
  let shares = labelled;
  for (let step = 0; step < STEPS; step++) {
    shares = columnMeans(
      reweigh(
        votes,
        shares.map((share, label) => share / labelled[label] || 0),
      ),
    );
  }
  // Twice the log-likelihood ratio, which is about 1 a class if the labels were drawn at random.
  const surprise =
    2 *
    labelCounts.reduce((total, count, label) => total + (count * Math.log(labelled[label] / shares[label]) || 0), 0);
  const doubt = Math.max(0, 1 - (4 * (labelCounts.length - 1)) / Math.max(surprise, 1e-9));
  return shares.map((share, label) => labelled[label] ** (1 - doubt) * share ** doubt);
}

/** Probabilities after each class has become `factors` times as likely. */
export function reweigh(votes: Matrix, factors: readonly number[]): Matrix {
  const { rows, columns, values } = votes;
  const weighed = zeros(rows, columns);
  for (let first = 0; first < values.length; first += columns) {
    let total = 0;
    for (let label = 0; label < columns; label++) total += values[first + label] * factors[label];
    for (let label = 0; label < columns; label++) {
      weighed.values[first + label] = (values[first + label] * factors[label]) / total || 0;
    }
  }
  return weighed;
}

function columnMeans({ rows, columns, values }: Matrix): number[] {
  const means = new Array<number>(columns).fill(0);
  for (let at = 0; at < values.length; at++) means[at % columns] += values[at] / rows;
  return means;
}
