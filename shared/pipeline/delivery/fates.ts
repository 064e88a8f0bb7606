import type { Alert, RetiredAlert } from '../../alerts/alert.ts';
import { groupBy } from '../../numbers/lists.ts';
import type { Entry } from './outbox.ts';

export interface Fated {
  alert: Alert;
  entry: Entry;
}

/**
 * Decides what to do with each alert that has no entry yet; the alerts come in day order. One that supersedes or
 * continues an alert that was sent pages again only for a new cause: another account, or newly overwhelming evidence.
 */
export function decideFates(
  alerts: readonly Alert[],
  retired: readonly RetiredAlert[],
  entries: readonly Entry[],
  isSilent: (day: string) => boolean,
): Fated[] {
  const known = new Map(entries.map((entry) => [entry.id, entry]));
  const supersededBy = groupBy(retired, (alert) => alert.supersededBy);
  const fated: Fated[] = [];
  for (const alert of alerts) {
    const { id, day, continues, review } = alert;
    if (known.has(id)) continue;
    const forerunners = [continues ?? '', ...(supersededBy.get(id) ?? []).map((old) => old.id)];
    const told = forerunners.flatMap((other) => known.get(other) ?? []).filter(({ fate }) => fate !== 'silent');
    const toldAccounts = new Set(told.flatMap(({ accounts }) => accounts));
    const wasOverwhelming = told.some(({ overwhelming }) => overwhelming);
    const accounts = [...new Set([...toldAccounts, ...alert.hops.map(({ user }) => user)])];
    const overwhelming = wasOverwhelming || alert.standing === 'overwhelming';
    const isNews = told.length === 0 || accounts.length > toldAccounts.size || overwhelming !== wasOverwhelming;
    const isSettled = isSilent(day) || review?.suppressedBy !== undefined || review?.verdict?.unjudgedHops === 0;
    const entry: Entry = {
      id,
      day,
      fate: isSettled ? 'silent' : isNews ? 'sent' : 'follow-up',
      accounts,
      overwhelming,
    };
    known.set(id, entry);
    fated.push({ alert, entry });
  }
  return fated;
}
