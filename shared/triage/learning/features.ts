import type { Finding, Hop } from '../../alerts/finding.ts';
import { HISTORY_DAYS } from '../../paths/recent-days.ts';
import { type Day, MINUTE_MS, parseDay } from '../../time/days.ts';
import { pivotOf } from '../telling-hops.ts';

export type Features = Record<string, number>;

/** What makes two findings the same habit, from the narrowest to the widest. */
const HABITS: Record<string, (hop: Hop) => string[]> = {
  sameActor: ({ user, src }) => [user, src],
  sameAccount: ({ user }) => [user],
  sameSource: ({ src }) => [src],
};

/**
 * Describes findings in numbers that say nothing of who or where: the detector's evidence, the path's shape, and how
 * often its like came up among `past` findings in the days before. The score is left out, so that what is learned
 * is a second opinion.
 */
export function describer(past: readonly Finding[]): (finding: Finding) => Features {
  const daysOf = new Map<string, Set<Day>>();
  for (const finding of past) {
    const day = parseDay(finding.day);
    for (const [, key] of habitsOf(finding)) daysOf.set(key, (daysOf.get(key) ?? new Set<Day>()).add(day));
  }
  return (finding) => {
    const today = parseDay(finding.day);
    const recurrences = habitsOf(finding).map(([habit, key]) => [
      habit,
      [...(daysOf.get(key) ?? [])].filter((day) => day < today && day >= today - HISTORY_DAYS).length,
    ]);
    return { ...finding.evidence, ...shapeOf(finding), ...Object.fromEntries(recurrences) };
  };
}

function habitsOf(finding: Finding): [habit: string, key: string][] {
  const hop = pivotOf(finding.hops);
  return Object.entries(HABITS).map(([habit, namesOf]) => [habit, JSON.stringify([habit, namesOf(hop)])]);
}

function shapeOf({ hops }: Finding): Features {
  const pivot = pivotOf(hops);
  const before = hops[hops.indexOf(pivot) - 1];
  return {
    hops: hops.length,
    newRoutes: hops.filter(({ daysSeen }) => daysSeen === 0).length,
    pivotDaysSeen: pivot.daysSeen,
    pivotLogins: pivot.logins ?? 1,
    minutesToPivot: before ? (Date.parse(pivot.time) - Date.parse(before.time)) / MINUTE_MS : Number.NaN,
  };
}
