import { counted } from '../../text/phrases.ts';
import { columns } from '../../text/terminal.ts';
import type { Scorecard } from './scorecard.ts';

export interface Evaluation {
  /** The attacked days, as YYYY-MM-DD. */
  firstDay: string;
  lastDay: string;
  /** How many of them have logins. */
  days: number;
  /** How many copies of those days the attacks were dealt into. */
  copies: number;
  attacks: number;
  budget: number;
  seed: number;
  detectors: Record<string, Scorecard>;
  caveats: string[];
}

export const CAVEATS = [
  'The attacks are simulated, and simulator and detectors share assumptions, so these scores are partly circular.',
  'An alert on your own logins counts as false, unless a verdict says that they were malicious.',
];

/** The detectors side by side. */
export function describeEvaluation(evaluation: Evaluation): string[] {
  const { firstDay, lastDay, days, copies, attacks, detectors, caveats } = evaluation;
  const cards = Object.values(detectors);
  const row = (label: string, cellOf: (card: Scorecard) => string): string[] => [label, ...cards.map(cellOf)];
  const rows = [
    ['', ...Object.keys(detectors)],
    row('False alerts a day', ({ falsePerDay }) => falsePerDay.toFixed(1)),
    row('Attacks found', ({ foundPercent }) => `${foundPercent.toFixed(0)}%`),
    ...cards[0].curve.map(({ falsePerDay }, at) =>
      row(`  within ${falsePerDay} false a day`, ({ curve }) => `${curve[at].foundPercent.toFixed(0)}%`),
    ),
    [],
    ['Found, by kind of attack'],
    ...cards[0].kinds.map(({ kind, planted }, at) =>
      row(`  ${kind}`, ({ kinds }) => (planted > 0 ? `${kinds[at].found} of ${planted}` : 'none planted')),
    ),
  ];
  const where = copies > 1 ? `${copies} copies` : 'a copy';
  return [
    `Planted ${counted(attacks, 'attack')} in ${where} of your logins from ${firstDay} to ${lastDay} (${counted(days, 'day')}).`,
    '',
    ...columns(
      rows,
      cards.map((_, at) => at + 1),
    ),
    '',
    ...caveats,
  ];
}
