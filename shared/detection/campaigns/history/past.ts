import type { Habits, Rows } from './habits.ts';
import { picked } from './table.ts';

/** What the habits hold on each of a day's logins. */
export interface Past {
  /** The account's, at the login's source. */
  arrivals: Float32Array;
  departures: Float32Array;
  onward: Float32Array;
  days: Float32Array;
  /** The account's logins to the destination, from anywhere. */
  visits: Float32Array;
  edgeLogins: Float32Array;
  routeLogins: Float32Array;
}

export function pastOf({ seats, edges, routes }: Habits, { edge, from, to, route }: Rows): Past {
  const { arrivals, departures, onward, days } = seats.columns;
  return {
    arrivals: picked(arrivals, from),
    departures: picked(departures, from),
    onward: picked(onward, from),
    days: picked(days, from),
    visits: picked(arrivals, to),
    edgeLogins: picked(edges.columns.logins, edge),
    routeLogins: picked(routes.columns.logins, route),
  };
}
