import type { Alert } from '../../alerts/alert.ts';
import { byRank } from '../../alerts/finding.ts';
import { groupBy } from '../../numbers/lists.ts';
import { HISTORY_DAYS } from '../../paths/recent-days.ts';
import { compareText } from '../../text/phrases.ts';
import { type Day, dayRange, formatDay, parseDay, sortedDays } from '../../time/days.ts';
import { describer } from '../../triage/learning/features.ts';
import { type Study, study } from '../../triage/learning/lesson.ts';
import { rerank } from '../../triage/learning/rerank.ts';
import { type Syllabus, syllabusFinder } from '../../triage/learning/syllabus.ts';
import type { Verdict } from '../../triage/verdicts.ts';
import { remark } from '../remarks.ts';
import type { Run } from '../run.ts';
import { findingsTable } from '../tables.ts';

/** Re-ranks each day's alerts by the verdicts on earlier days. No model is stored: the journal always rebuilds it. */
export async function learnFromVerdicts(
  run: Run,
  days: readonly Day[],
  alerts: readonly Alert[],
  verdicts: readonly Verdict[],
): Promise<Alert[]> {
  const syllabusOf = syllabusFinder(verdicts, run.config.detector);
  const pupils = groupBy(alerts, ({ day }) => syllabusOf(parseDay(day)));
  // What the next day will learn is what the analyst wants to be told.
  const next = syllabusOf(Math.max(...days) + 1);
  const syllabuses = [...new Set([...pupils.keys(), next])].filter((syllabus) => syllabus !== undefined);
  if (syllabuses.length === 0) return [...alerts];

  const past = await findingsTable.read(run, daysNeeded(days, syllabuses));
  past.sort((a, b) => compareText(a.day, b.day) || byRank(b, a));
  const describe = describer(past);
  const studies = new Map<Syllabus | undefined, Study>(syllabuses.map((each) => [each, study(each, past, describe)]));
  if (next) await remark(run, 'info', studyRemark(next, studies.get(next) as Study));
  return [...pupils].flatMap(([syllabus, some]) => {
    const lesson = studies.get(syllabus)?.lesson;
    return lesson ? rerank(some, lesson, describe, run.config.budget) : some;
  });
}

/** A finding is described by the 30 days before it, and a lesson takes in the findings of the 30 days before it. */
function daysNeeded(days: readonly Day[], syllabuses: readonly Syllabus[]): Day[] {
  const described = syllabuses.flatMap(({ day, verdicts }) => [
    ...dayRange(day - HISTORY_DAYS, day),
    ...verdicts.map(({ alert }) => parseDay(alert.day)),
  ]);
  return sortedDays(sortedDays([...days, ...described]).flatMap((day) => dayRange(day - HISTORY_DAYS, day)));
}

function studyRemark({ day }: Syllabus, { lesson, summary }: Study): string {
  return `Learning from the verdicts up to ${formatDay(day)} is ${lesson ? 'in use' : 'not in use'}: ${summary}.`;
}
