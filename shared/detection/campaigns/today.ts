import type { Beliefs } from '../../inventory/beliefs.ts';
import type { DayLogins, Id } from '../../paths/login.ts';
import type { Census } from './census.ts';
import type { Habits } from './habits.ts';

/** One day's logins, and all that was known when it began. */
export interface Today {
  logins: DayLogins;
  /** Each login's row among the edges. */
  edge: Int32Array;
  habits: Habits;
  census: Census;
  beliefs: Beliefs;
}

/** Whether the person behind the account has logged in to the host, or worked on it, before today. */
export function knowsHost({ habits, beliefs }: Today, account: Id, host: Id): boolean {
  const knows = (one: Id): boolean => {
    const seat = habits.seats.find(one, host);
    return seat >= 0 && habits.seats.columns.arrivals[seat] + habits.seats.columns.departures[seat] > 0;
  };
  return knows(account) || beliefs.accountsLike(account).some(knows);
}

/** Whether the login is its account's first to that host. */
export function isNewHost({ habits, edge }: Today, at: number): boolean {
  return habits.seats.columns.arrivals[habits.edges.columns.to[edge[at]]] === 0;
}
