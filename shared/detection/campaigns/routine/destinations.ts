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
    const { habits, logins, to, past } = today;
    this.#today = today;
    this.#mixture = mixture;
    this.#edgeLogins = new Int32Array(habits.edges.size);
    this.#seatLogins = new Int32Array(habits.seats.size);
    this.#firstVisits = new Int32Array(habits.hosts.strays.length);
    const counted = new Uint8Array(habits.seats.size);
    for (let at = 0; at < to.length; at++) {
      if (today.echo[at] || past.visits[at] > 0 || counted[to[at]]) continue;
      counted[to[at]] = 1;
      this.#firstVisits[logins.dst[at]]++;
      this.#allFirstVisits++;
    }
  }

  chance(at: number, sinceArrivalMs: number): number {
    const { logins, past, census } = this.#today;
    const { accounts, hosts, totals } = census;
    const edge = this.#today.edge[at];
    const seat = this.#today.from[at];
    const account = logins.user[at];
    const dst = logins.dst[at];
    const visits = past.visits[at];
    const departures = past.departures[at];
    const { guesses } = this.#mixture;
    // Where it goes from here, has gone today, or goes at all; where others go from here, at all, or first go today.
    guesses[0] = Math.min(1, past.edgeLogins[at] / (departures || 1));
    guesses[1] = this.#edgeLogins[edge] / (this.#seatLogins[seat] || 1);
    guesses[2] = reachOf(visits) / (accounts.reach[account] || 1);
    guesses[3] = past.routeLogins[at] / (hosts.departures[logins.src[at]] || 1);
    guesses[4] = hosts.visitors[dst] / totals.visitors;
    guesses[5] = (this.#firstVisits[dst] - (visits > 0 ? 0 : 1)) / (this.#allFirstVisits + 1);
    // Any host; and where it goes most.
    guesses[6] = 1 / totals.hosts;
    guesses[7] = visits / (accounts.arrivals[account] || 1);

    const settled = departures / (census.seats.oneOffs[seat] + 0.5);
    const seatLevel =
      departures > 0 ? 2 + doublings(settled / 1.5, SEAT_LEVELS - 3) : Math.min(1, this.#seatLogins[seat]);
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
    this.#mixture.learn(trust);
    this.#edgeLogins[this.#today.edge[at]]++;
    this.#seatLogins[this.#today.from[at]]++;
  }
}
