import type { Finding } from '../../alerts/finding.ts';
import { sum } from '../../numbers/lists.ts';
import { HISTORY_DAYS } from '../../paths/recent-days.ts';
import { counted } from '../../text/phrases.ts';
import { parseDay } from '../../time/days.ts';
import { isThreat } from '../verdict-classes.ts';
import type { Verdict } from '../verdicts.ts';
import type { Features } from './features.ts';
import { Panel } from './panel.ts';
import type { Syllabus } from './syllabus.ts';

/** How verdicts move later scores. */
export interface Lesson {
  panel: Panel;
  /** In the order of the panel's examples. */
  verdicts: Verdict[];
  /** What a firm opinion adds to a score, or takes off. */
  shift: number;
  /** The lowest score at which the detector has lately raised an alert. */
  line: number;
}

export interface Study {
  /** Undefined unless validation shows a gain. */
  lesson?: Lesson;
  /** What validation showed, or why there could be none. */
  summary: string;
}

const FEWEST_OF_A_CLASS = 5;
const MOST_UNJUDGED = 250;
/** The shifts to try, the gentlest first, in standard deviations of recent alerts' scores. */
const STRENGTHS = [2, 4, 8];
/** A gain is at least this share of the harmless alerts spared, for at most that share of the threats lost. */
const [LEAST_SPARED, MOST_LOST] = [0.15, 0.05];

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
  const scores = recent.filter(({ standing }) => standing === 'alert').map(({ score }) => score);
  const judged = new Set(verdicts.map(({ alert }) => alert.id));
  const unjudged = recent.filter(({ id }) => !judged.has(id)).slice(-MOST_UNJUDGED);
  if (new Set(scores).size < 2) return { summary: 'recent alerts are too few to set a scale' };

  const panel = new Panel(examples, unjudged.map(describe));
  const line = scores.reduce((lowest, score) => Math.min(lowest, score));
  const trials = STRENGTHS.map((strength) => trial({ panel, verdicts, line, shift: strength * deviationOf(scores) }));
  const passed = trials.find(({ spared, lost }) => spared >= LEAST_SPARED * harmless && lost <= MOST_LOST * threats);
  const { spared, lost } = passed ?? trials[0];
  const outcome = `spared ${spared} of ${counted(harmless, 'harmless alert')} and lost ${lost} of ${counted(threats, 'threat')}`;
  return { lesson: passed?.lesson, summary: `tested on verdicts that it had not seen, it ${outcome}` };
}

/** Overwhelming evidence is never marked down. */
export function shiftedScore({ score, standing }: Finding, opinion: number, { shift }: Lesson): number {
  const change = shift * (standing === 'overwhelming' ? Math.max(0, opinion) : opinion);
  return score + Math.round(1000 * change) / 1000;
}

/** What the lesson would have done to the judged alerts, each by the opinion of the model that did not see it. */
function trial(lesson: Lesson): { lesson: Lesson; spared: number; lost: number } {
  const { verdicts, panel, line } = lesson;
  const dropped = verdicts.filter(
    ({ alert }, at) => alert.standing !== 'overwhelming' && shiftedScore(alert, panel.heldOut[at], lesson) < line,
  );
  const lost = dropped.filter((verdict) => isThreat(verdict.class)).length;
  return { lesson, spared: dropped.length - lost, lost };
}

function deviationOf(values: readonly number[]): number {
  const mean = sum(values) / values.length;
  return Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / values.length);
}
