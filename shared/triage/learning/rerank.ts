import type { Alert } from '../../alerts/alert.ts';
import { byRank, type Finding } from '../../alerts/finding.ts';
import { groupBy } from '../../numbers/lists.ts';
import { withReview } from '../decisions.ts';
import type { Features } from './features.ts';
import { isOrdinary, type Lesson, shiftedScore } from './lesson.ts';

/**
 * Moves the scores of whole days' alerts and near misses towards those of similar judged ones, and rules again on which
 * are alerts. What is judged or suppressed is left as it is, and overwhelming evidence always stands.
 */
export function rerank(
  alerts: readonly Alert[],
  lesson: Lesson,
  describe: (finding: Finding) => Features,
  budget: number,
): Alert[] {
  const open = alerts.filter(({ kind, review }) => kind === 'path' && !review?.verdict && !review?.suppressedBy);
  const rescored = lesson.panel.consider(open.map(describe)).map(({ opinion, like }, at) => {
    const [alert, verdict] = [open[at], lesson.verdicts[like]];
    const score = shiftedScore(alert, opinion, lesson.shift);
    const reranked = { detectorScore: alert.score, like: verdict.alert.id, likeVerdict: verdict.class };
    return score === alert.score ? alert : withReview({ ...alert, score }, { reranked });
  });
  const days = [...groupBy(rescored.filter(isOrdinary), ({ day }) => day).values()];
  const ruled = days.flatMap((day) => ruleAgain(day, lesson, budget));
  const changed = new Map([...rescored, ...ruled].map((alert) => [alert.id, alert]));
  return alerts.map((alert) => changed.get(alert.id) ?? alert);
}

/** An alert stays if it reaches the line, and a near miss gets in if it is well above it, up to the budget. */
function ruleAgain(day: readonly Alert[], { lineOn, shift }: Lesson, budget: number): Alert[] {
  const line = lineOn(day[0].day);
  const places = Math.max(Math.floor(budget), day.filter(({ standing }) => standing === 'alert').length);
  const worthy = day.filter(({ standing, score }) => score >= (standing === 'alert' ? line : line + shift / 2));
  const raised = new Set(worthy.sort(byRank).slice(0, places));
  return day.map((alert) => ({ ...alert, standing: raised.has(alert) ? 'alert' : 'near-miss' }));
}
