import type { Finding } from '../../alerts/finding.ts';
import { groupBy, sum } from '../../numbers/lists.ts';
import { HISTORY_DAYS } from '../../paths/recent-days.ts';
import { dayRange, parseDay } from '../../time/days.ts';
import { isThreat } from '../verdict-classes.ts';
import type { Verdict } from '../verdicts.ts';
import type { Features } from './features.ts';
import { Panel } from './panel.ts';
import type { Syllabus } from './syllabus.ts';
import { validate } from './validation.ts';

/** How verdicts move later scores. */
export interface Lesson {
  panel: Panel;
  /** In the order of the panel's examples. */
  verdicts: Verdict[];
  /** What a firm opinion adds to a score, or takes off. */
  shift: number;
  /** The lowest score, once shifted, that makes an alert on a day. */
  lineOn(day: string): number;
}

export interface Study {
  /** Undefined unless validation shows a gain. */
  lesson?: Lesson;
  /** What validation showed, or why there could be none. */
  summary: string;
}

const FEWEST_OF_A_CLASS = 5;
const MOST_UNJUDGED = 250;
/** In standard deviations of recent alerts' scores. */
const SHIFT = 2;
/** The line is drawn to shorten the list by this share of its harmless alerts. */
const CUT = 0.3;

/** Spreads verdicts over the alerts and near misses of the weeks before, and tests the result on withheld verdicts. */
export function study(syllabus: Syllabus, past: readonly Finding[], describe: (finding: Finding) => Features): Study {
  const { day, verdicts } = syllabus;
  const examples = verdicts.map((verdict) => ({ features: describe(verdict.alert), threat: isThreat(verdict.class) }));
  const threats = examples.filter(({ threat }) => threat).length;
  const harmless = examples.length - threats;
  if (Math.min(threats, harmless) < FEWEST_OF_A_CLASS) {
    const needed = `it takes ${FEWEST_OF_A_CLASS} malicious or suspicious and ${FEWEST_OF_A_CLASS} benign or low-risk`;
    return { summary: `${needed}, and there are ${threats} and ${harmless}` };
  }
  const recent = past.filter((finding) => parseDay(finding.day) <= day && parseDay(finding.day) > day - HISTORY_DAYS);
  const alertScores = recent.filter(({ standing }) => standing === 'alert').map(({ score }) => score);
  if (new Set(alertScores).size < 2) return { summary: 'recent alerts are too few to set a scale' };

  const heldOutAt = new Map(verdicts.map(({ alert }, at) => [alert.id, at]));
  const unjudged = recent.filter(({ id }) => !heldOutAt.has(id)).slice(-MOST_UNJUDGED);
  const panel = new Panel(examples, unjudged.map(describe));
  const shift = SHIFT * deviationOf(alertScores);

  const contenders = recent.filter(isOrdinary);
  const floorOn = floorFinder(past, alertScores);
  const heights = panel.consider(contenders.map(describe)).map(({ opinion }, at) => {
    const heldOut = panel.heldOut[heldOutAt.get(contenders[at].id) ?? -1];
    return shiftedScore(contenders[at], heldOut ?? opinion, shift) - floorOn(contenders[at].day);
  });
  const places = Math.ceil(alertScores.length * (1 - CUT * harmlessShare(verdicts)));
  const height = heights.sort((a, b) => b - a)[places - 1];
  const lineOn = (date: string): number => floorOn(date) + height;

  const { isGain, summary } = validate(
    verdicts.map(({ alert }, at) => {
      const opinion = panel.heldOut[at];
      const dropped = isOrdinary(alert) && shiftedScore(alert, opinion, shift) < lineOn(alert.day);
      return { threat: examples[at].threat, opinion, dropped };
    }),
  );
  return { lesson: isGain ? { panel, verdicts, shift, lineOn } : undefined, summary };
}

/** Overwhelming evidence is never marked down. */
export function shiftedScore(finding: Finding, opinion: number, shift: number): number {
  const change = shift * (isOrdinary(finding) ? opinion : Math.max(0, opinion));
  return finding.score + Math.round(1000 * change) / 1000;
}

export function isOrdinary({ standing }: Finding): boolean {
  return standing !== 'overwhelming';
}

/** A detector lowers its own line while intrusions are recent, and the learned line must move with it. */
function floorFinder(past: readonly Finding[], fallback: readonly number[]): (day: string) => number {
  const raised = groupBy(
    past.filter(({ standing }) => standing === 'alert'),
    ({ day }) => parseDay(day),
  );
  return (date) => {
    const week = dayRange(parseDay(date) - 6, parseDay(date)).flatMap((day) => raised.get(day) ?? []);
    return (week.length > 0 ? week.map(({ score }) => score) : fallback).reduce((a, b) => Math.min(a, b));
  };
}

function harmlessShare(verdicts: readonly Verdict[]): number {
  const ordinary = verdicts.filter(({ alert }) => isOrdinary(alert));
  return ordinary.filter((verdict) => !isThreat(verdict.class)).length / Math.max(1, ordinary.length);
}

function deviationOf(values: readonly number[]): number {
  const mean = sum(values) / values.length;
  return Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length);
}
