import type { Id } from '../../paths/login.ts';
import type { Today } from './today.ts';

/** Fewer moves than this in a day are weighed one by one. */
const CROWD = 10;
/** So are fewer than this share of the accounts at work. */
const CROWD_SHARE = 0.05;

/**
 * Finds a crowd that has moved today: a renumbered VPN, a new office. An account has moved if it turns up on a new host,
 * goes to its usual places from there, and is not seen on its former hosts again; the owners of stolen accounts keep
 * working where they were. Returns, for each such host, the logins an hour that the move explains for any one account.
 */
export function relocations({ logins, edge, habits, census }: Today): Map<Id, number> {
  const { from, to } = habits.edges.columns;
  const { arrivals, departures } = habits.seats.columns;
  const movedTo = new Map<Id, Set<Id>>();
  const atWork = new Uint8Array(census.accounts.departures.length);
  for (let at = 0; at < edge.length; at++) {
    const account = logins.user[at];
    const seat = from[edge[at]];
    atWork[account] = 1;
    if (departures[seat] > 0) {
      if (2 * arrivals[seat] < departures[seat]) movedTo.delete(account);
    } else if (arrivals[seat] === 0 && arrivals[to[edge[at]]] > 0) {
      movedTo.set(account, (movedTo.get(account) ?? new Set<Id>()).add(logins.src[at]));
    }
  }
  const rates = new Map<Id, number>();
  if (movedTo.size < Math.max(CROWD, CROWD_SHARE * atWork.reduce((a, b) => a + b, 0))) return rates;
  for (const hosts of movedTo.values()) {
    for (const host of hosts) rates.set(host, (rates.get(host) ?? 0) + 1 / census.totals.accounts);
  }
  return rates;
}
