import { doublings } from '../../../numbers/bits.ts';
import { HOUR_MS } from '../../../time/days.ts';
import { reachOf } from '../history/census.ts';
import type { Today } from '../today.ts';
import { Mixture } from './mixture.ts';

const [SEAT_LEVELS, ACCOUNT_LEVELS] = [9, 4];
const GUESSES = 8;

export function destinationMixture(saved?: Float64Array): Mixture {
  return new Mixture(SEAT_LEVELS * ACCOUNT_LEVELS * 4, GUESSES, saved);
}

/** The chance that a login out of a host goes where it went, with no intruder about. */
export class Destinations {
  readonly #today: Today;
  readonly #mixture: Mixture;
  readonly #edgeLogins: Int32Array;
  readonly #seatLogins: Int32Array;
  /** How many accounts reach each host for the first time today. A crowd means an outage or a launch. */
  readonly #firstVisits: Int32Array;
  #allFirstVisits = 0;

  constructor(today: Today, mixture: Mixture) {
    const { habits, logins, edge } = today;
    this.#today = today;
    this.#mixture = mixture;
    this.#edgeLogins = new Int32Array(habits.edges.size);
    this.#seatLogins = new Int32Array(habits.seats.size);
    this.#firstVisits = new Int32Array(habits.hosts.strays.length);
    const counted = new Uint8Array(habits.seats.size);
    for (let at = 0; at < edge.length; at++) {
      if (today.echo[at]) continue;
      const seat = habits.edges.columns.to[edge[at]];
      if (habits.seats.columns.arrivals[seat] > 0 || counted[seat]) continue;
      counted[seat] = 1;
      this.#firstVisits[logins.dst[at]]++;
      this.#allFirstVisits++;
    }
  }

  chance(at: number, sinceArrivalMs: number): number {
    const { logins, habits, census } = this.#today;
    const { accounts, hosts, totals } = census;
    const edges = habits.edges.columns;
    const { arrivals, departures } = habits.seats.columns;
    const edge = this.#today.edge[at];
    const seat = edges.from[edge];
    const account = logins.user[at];
    const dst = logins.dst[at];
    const visits = arrivals[edges.to[edge]];
    const { guesses } = this.#mixture;
    // Where it goes from here, has gone today, or goes at all; where others go from here, at all, or first go today.
    guesses[0] = Math.min(1, edges.logins[edge] / (departures[seat] || 1));
    guesses[1] = this.#edgeLogins[edge] / (this.#seatLogins[seat] || 1);
    guesses[2] = reachOf(visits) / (accounts.reach[account] || 1);
    guesses[3] = habits.routes.columns.logins[edges.route[edge]] / (hosts.departures[logins.src[at]] || 1);
    guesses[4] = hosts.visitors[dst] / totals.visitors;
    guesses[5] = (this.#firstVisits[dst] - (visits > 0 ? 0 : 1)) / (this.#allFirstVisits + 1);
    // Any host; and where it goes most.
    guesses[6] = 1 / totals.hosts;
    guesses[7] = visits / (accounts.arrivals[account] || 1);

    const settled = departures[seat] / (census.seats.oneOffs[seat] + 0.5);
    const seatLevel =
      departures[seat] > 0 ? 2 + doublings(settled / 1.5, SEAT_LEVELS - 3) : Math.min(1, this.#seatLogins[seat]);
    const accountLevel = doublings(
      Math.sqrt(accounts.arrivals[account] / (accounts.oneOffs[account] + 0.5)) / 2,
      ACCOUNT_LEVELS - 1,
    );
    return this.#mixture.blend(
      4 * (seatLevel * ACCOUNT_LEVELS + accountLevel) +
        Number(sinceArrivalMs < HOUR_MS / 12) +
        Number(sinceArrivalMs < HOUR_MS) +
        Number(sinceArrivalMs < 24 * HOUR_MS),
    );
  }

  /** Moves past the login whose chance was last asked, and learns `trust` of it. */
  record(at: number, trust: number): void {
    const edge = this.#today.edge[at];
    this.#mixture.learn(trust);
    this.#edgeLogins[edge]++;
    this.#seatLogins[this.#today.habits.edges.columns.from[edge]]++;
  }
}
