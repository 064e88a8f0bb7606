import { sum } from '../../numbers/lists.ts';
import { dateLiteral } from '../../sql/quote.ts';
import type { Warehouse } from '../../store/day-table.ts';
import { compareText } from '../../text/phrases.ts';
import type { Day } from '../../time/days.ts';
import { edgesTable } from '../tables.ts';
import { comparedDays, usualOf } from './usual.ts';

/** A host that expects fewer may well have had none. A visit is a day's logins by one account from one source. */
const FEWEST_VISITS = 10;

/** The busy hosts that nobody has logged in to lately, busiest first. Such a host has most likely stopped logging. */
export async function findQuietHosts(warehouse: Warehouse, newestDay: Day): Promise<string[]> {
  const periods = comparedDays(newestDay);
  const hosts = await visitsByHost(warehouse, periods);
  const [recentTotal, ...weekTotals] = periods.map((_, at) => sum(hosts.map(({ visits }) => visits[at])));
  // On a holiday every host expects less.
  const pace = Math.min(1, recentTotal / usualOf(weekTotals));
  return hosts
    .map(({ host, visits: [recent, ...weeks] }) => ({ host, recent, expected: pace * usualOf(weeks) }))
    .filter(({ recent, expected }) => recent === 0 && expected >= FEWEST_VISITS)
    .sort((a, b) => b.expected - a.expected || compareText(a.host, b.host))
    .map(({ host }) => host);
}

interface HostVisits {
  host: string;
  /** In each period. */
  visits: number[];
}

async function visitsByHost(warehouse: Warehouse, periods: readonly Day[][]): Promise<HostVisits[]> {
  const counts = periods.map((days) => `coalesce(sum(visits) FILTER (day IN (${days.map(dateLiteral)})), 0)::INTEGER`);
  const query = (edges: string): Promise<HostVisits[]> =>
    warehouse.sql.rows(`
      SELECT dst AS host, [${counts}] AS visits
      FROM (SELECT day, dst, count(*) AS visits FROM ${edges} GROUP BY ALL) GROUP BY dst`);
  return (await edgesTable.scan(warehouse, periods.flat(), query)) ?? [];
}
