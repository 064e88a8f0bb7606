import { countBits } from '../../../numbers/bits.ts';
import { DAY_MS, type Day } from '../../../time/days.ts';
import type { Habits } from './habits.ts';
import { type Columns, NEVER, resized } from './table.ts';

/** How long a login leaves credentials on a host for the taking, and how long its session may last. */
export const [CACHED_MS, SESSION_MS] = [7 * DAY_MS, DAY_MS];
/** How long a host or a habit counts as new. */
export const YOUNG_MS = 7 * DAY_MS;
/** So many accounts use such a host that having been there says little. */
export const HUB_VISITORS = 100;
/** A faded count up to this stands for "once". The share of such one-offs predicts the next novelty (Good-Turing). */
const ONCE = 1;
const AUTOMATION = { loginsPerDay: 24, hours: 22, days: 7 };

const SEAT = { edges: 'count', oneOffs: 'count' } as const;
const ACCOUNT = {
  arrivals: 'count',
  departures: 'count',
  onward: 'count',
  /** The hosts that it logs in to: how many, how many only once, and the sum of `reachOf` over them. */
  hosts: 'count',
  oneOffs: 'count',
  reach: 'count',
  automatedLogins: 'count',
  /** The sum of `exit` over its hosts. */
  exits: 'count',
} as const;
const HOST = {
  arrivals: 'count',
  departures: 'count',
  onward: 'count',
  /** The accounts that log in to it, and the worth of those with credentials cached on it or a likely session. */
  visitors: 'count',
  cached: 'count',
  sessions: 'count',
  routes: 'count',
  /** The accounts that log in from it without ever logging in to it. */
  sitters: 'count',
  /** The share of its visitors that have gone on from it. */
  exit: 'count',
} as const;

/** The totals that turn habits into probabilities, as they stand at the start of a day. */
export class Census {
  readonly seats: Columns<typeof SEAT>;
  readonly accounts: Columns<typeof ACCOUNT>;
  readonly hosts: Columns<typeof HOST>;
  /** 1 for each edge that runs more than hourly, round the clock, day after day. */
  readonly automated: Uint8Array;
  /** All but `strays` are at least 1. */
  readonly totals = { accounts: 1, hosts: 1, sources: 1, youngHosts: 1, visitors: 1, strays: 0, guests: 1 };

  constructor(habits: Habits, day: Day) {
    this.seats = resized(SEAT, habits.seats.size);
    this.accounts = resized(ACCOUNT, habits.accounts.strays.length);
    this.hosts = resized(HOST, habits.hosts.strays.length);
    this.automated = new Uint8Array(habits.edges.size);
    this.#countEdges(habits, day);
    this.#countSeats(habits);
    this.#countLootAndExits(habits, day * DAY_MS);
    this.#countTotals(habits, day * DAY_MS);
  }

  #countEdges(habits: Habits, day: Day): void {
    const { keys, size, columns } = habits.edges;
    const { logins, volume, from, hourBits } = columns;
    const { edges, oneOffs } = this.seats;
    for (let edge = 0; edge < size; edge++) {
      if (logins[edge] === 0) continue;
      edges[from[edge]]++;
      if (logins[edge] <= ONCE) oneOffs[from[edge]]++;
      if (volume[edge] <= AUTOMATION.loginsPerDay * habits.days) continue;
      if (countBits(hourBits[edge]) < AUTOMATION.hours || habits.daysSeen(edge, day) < AUTOMATION.days) continue;
      this.automated[edge] = 1;
      this.accounts.automatedLogins[keys[3 * edge]] += volume[edge];
    }
    const routes = habits.routes;
    for (let route = 0; route < routes.size; route++) {
      if (routes.columns.logins[route] > 0) this.hosts.routes[routes.keys[3 * route]]++;
    }
  }

  #countSeats({ seats }: Habits): void {
    const { keys, size } = seats;
    const { arrivals, departures, onward } = seats.columns;
    const { accounts, hosts } = this;
    for (let seat = 0; seat < size; seat++) {
      const account = keys[3 * seat];
      const host = keys[3 * seat + 1];
      if (arrivals[seat] > 0) {
        accounts.arrivals[account] += arrivals[seat];
        accounts.hosts[account]++;
        accounts.reach[account] += reachOf(arrivals[seat]);
        if (arrivals[seat] <= ONCE) accounts.oneOffs[account]++;
        hosts.arrivals[host] += arrivals[seat];
        hosts.visitors[host]++;
      }
      if (departures[seat] > 0) {
        accounts.departures[account] += departures[seat];
        accounts.onward[account] += onward[seat];
        hosts.departures[host] += departures[seat];
        hosts.onward[host] += onward[seat];
        if (arrivals[seat] === 0) hosts.sitters[host]++;
        else hosts.exit[host]++;
      }
    }
  }

  /** Needs the totals by seat. */
  #countLootAndExits({ seats }: Habits, nowMs: number): void {
    const { keys, size } = seats;
    const { arrivals, arrivedMs, leftMs } = seats.columns;
    const { accounts, hosts } = this;
    hosts.exit.set(hosts.exit.map((leavers, host) => (leavers + 0.1) / (hosts.visitors[host] + 1)));
    for (let seat = 0; seat < size; seat++) {
      if (arrivals[seat] > 0) accounts.exits[keys[3 * seat]] += hosts.exit[keys[3 * seat + 1]];
      const awayMs = nowMs - Math.max(arrivedMs[seat], leftMs[seat]);
      if (awayMs > CACHED_MS) continue;
      const worth = worthOf(accounts.hosts[keys[3 * seat]]);
      hosts.cached[keys[3 * seat + 1]] += worth;
      // Yesterday may have been a holiday, so the week's visitors count for a little too.
      hosts.sessions[keys[3 * seat + 1]] += worth * (awayMs <= SESSION_MS ? 0.5 : 0.3);
    }
  }

  #countTotals(habits: Habits, nowMs: number): void {
    const { totals, hosts, accounts } = this;
    const { firstSeenMs, strays } = habits.hosts;
    const isSource = new Uint8Array(strays.length);
    for (let route = 0; route < habits.routes.size; route++) isSource[habits.routes.keys[3 * route]] = 1;
    for (const arrivals of accounts.arrivals) if (arrivals > 0) totals.accounts++;
    for (let host = 0; host < strays.length; host++) {
      if (hosts.visitors[host] > 0 || hosts.departures[host] > 0) totals.hosts++;
      if (hosts.departures[host] > 0) totals.sources++;
      if (firstSeenMs[host] === NEVER ? isSource[host] : nowMs - firstSeenMs[host] < YOUNG_MS) totals.youngHosts++;
      totals.visitors += hosts.visitors[host];
      totals.guests += Math.max(0, hosts.sitters[host] - 1);
      totals.strays += strays[host];
    }
  }
}

/** How much a host counts among an account's destinations: a daily one more than a rare one, but not 30 times more. */
export function reachOf(arrivals: number): number {
  return Math.sqrt(arrivals);
}

/** How much a thief wants an account: by the doors that it opens, within reason. */
export function worthOf(hosts: number): number {
  return Math.min(hosts + 5, 60);
}
