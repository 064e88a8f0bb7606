import { byRank } from '../../alerts/finding.ts';
import type { Warehouse } from '../../store/day-table.ts';
import type { Store } from '../../store/store.ts';
import { compareText } from '../../text/phrases.ts';
import { type Day, parseDay, sortedDays } from '../../time/days.ts';
import { applyDecisions, type Decisions } from '../../triage/decisions.ts';
import type { ListedAlert } from '../../triage/shelves.ts';
import { findAlert } from '../find-alert.ts';
import { readHead } from '../head.ts';
import { alertsTable, nearMissesTable, retiredAlertsTable } from '../tables.ts';
import { currentDecisions } from './journals.ts';

const TABLES = [alertsTable, nearMissesTable, retiredAlertsTable];

/** Everything stored for `days`, by day and then worst first, with verdicts and suppressions that no run has seen yet. */
export async function readReviewed(
  warehouse: Warehouse,
  days: readonly Day[],
  decisions?: Decisions,
): Promise<ListedAlert[]> {
  const stored = new Map<string, ListedAlert>();
  // While a run publishes, an id can be in two tables for a moment.
  for (const table of TABLES.toReversed()) {
    for (const alert of await table.read(warehouse, days)) stored.set(alert.id, alert);
  }
  const reviewed = applyDecisions([...stored.values()], decisions ?? (await currentDecisions(warehouse.store)));
  return reviewed.sort((a, b) => compareText(a.day, b.day) || byRank(a, b));
}

export async function findReviewed(warehouse: Warehouse, id: string): Promise<ListedAlert> {
  const stored = await findAlert(warehouse, id);
  return (await readReviewed(warehouse, [parseDay(stored.day)])).find((alert) => alert.id === id) ?? stored;
}

/** The days that have anything on any shelf, oldest first. */
export async function shelvedDays({ store }: Warehouse): Promise<Day[]> {
  return sortedDays((await Promise.all(TABLES.map((table) => table.days(store)))).flat());
}

/** The newest day that was scored or has an alert. Flows can run ahead of logins, or come without them. */
export async function newestDay(store: Store): Promise<Day | undefined> {
  const days = [(await readHead(store)).newestDay, (await alertsTable.days(store)).at(-1)];
  return sortedDays(days.filter((day) => day !== undefined)).at(-1);
}
