import type { Alert } from '../../alerts/alert.ts';
import { byRank, type Finding } from '../../alerts/finding.ts';
import { groupBy } from '../../numbers/lists.ts';
import { withReview } from '../decisions.ts';
import type { Features } from './features.ts';
import { type Lesson, shiftedScore } from './lesson.ts';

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
  const moved = new Map(
    lesson.panel.consider(open.map(describe)).map(({ opinion, like }, at) => {
      const [alert, verdict] = [open[at], lesson.verdicts[like]];
      const score = shiftedScore(alert, opinion, lesson);
      const reranked = { detectorScore: alert.score, like: verdict.alert.id, likeVerdict: verdict.class };
      return [alert.id, score === alert.score ? alert : withReview({ ...alert, score }, { reranked })];
    }),
  );
  const rescored = alerts.map((alert) => moved.get(alert.id) ?? alert);
  return [...groupBy(rescored, ({ day }) => day).values()].flatMap((day) => ruleAgain(day, lesson.line, budget));
}

/** An alert that was marked down below the line drops out. A near miss marked up past it gets in, if the day has room. */
function ruleAgain(day: readonly Alert[], line: number, budget: number): Alert[] {
  const change = ({ score, review }: Alert): number => score - (review?.reranked?.detectorScore ?? score);
  const listed = day.filter(
    ({ kind, standing, review }) => kind === 'path' && standing !== 'near-miss' && !review?.suppressedBy,
  );
  const dropped = listed.filter((alert) => alert.standing === 'alert' && change(alert) < 0 && alert.score < line);
  const room = Math.max(listed.length, Math.floor(budget)) - listed.length + dropped.length;
  const raised = day
    .filter((alert) => alert.standing === 'near-miss' && change(alert) > 0 && alert.score >= line)
    .sort(byRank)
    .slice(0, room);
  const standings = new Map<Alert, Alert['standing']>([
    ...dropped.map((alert) => [alert, 'near-miss'] as const),
    ...raised.map((alert) => [alert, 'alert'] as const),
  ]);
  return day.map((alert) => ({ ...alert, standing: standings.get(alert) ?? alert.standing }));
}
