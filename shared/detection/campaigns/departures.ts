import type { Id } from '../../paths/login.ts';
import { DAY_MS, HOUR_MS } from '../../time/days.ts';
import { doublings, reachOf, YOUNG_MS } from './census.ts';
import { Hazard, LONGEST_WAIT_MS } from './hazard.ts';
import { Mixture } from './mixture.ts';
import { relocations } from './relocations.ts';
import { NEVER } from './table.ts';
import type { Today } from './today.ts';

/** Clocks differ, so a login into a host may be stamped a little after the login out of it that it led to. */
const SKEW_MS = 20_000;
/** After a pause this long, working hours say more about the next login than the last one does. */
const SPELL_MS = HOUR_MS;
const LEVELS = 10;
const STRAY_LEVELS = 5;
const NEWCOMER = STRAY_LEVELS;

export type SavedDepartureRates = ReturnType<DepartureRates['save']>;

/** What the whole company has taught about when logins leave a host. */
export class DepartureRates {
  /** After the account arrived there. */
  readonly onward: Hazard;
  /** After it last left there. */
  readonly again: Hazard;
  /** After it was last active anywhere: from a host that it knows, and from one that it does not. */
  readonly revisit: Hazard;
  readonly revisitedHost: Mixture;
  readonly stray: Hazard;
  readonly strayHost: Mixture;

  constructor(
    saved?: Record<'onward' | 'again' | 'revisit' | 'stray', Float64Array[]> &
      Record<'revisitedHost' | 'strayHost', Float64Array>,
  ) {
    this.onward = new Hazard({ families: 4, levels: LEVELS, priorShare: 0.01 }, saved?.onward);
    this.again = new Hazard({ families: 3, levels: LEVELS, priorShare: 0.03 }, saved?.again);
    this.revisit = new Hazard({ families: 1, levels: 1, priorShare: 0.003 }, saved?.revisit);
    this.revisitedHost = new Mixture(1, 4, saved?.revisitedHost);
    this.stray = new Hazard({ families: 1, levels: STRAY_LEVELS + 1, priorShare: 0.003 }, saved?.stray);
    this.strayHost = new Mixture(STRAY_LEVELS + 2, 5, saved?.strayHost);
  }

  endDay(memory: number): void {
    const { onward, again, revisit, revisitedHost, stray, strayHost } = this;
    for (const table of [onward, again, revisit, revisitedHost, stray, strayHost]) table.endDay(memory);
  }

  save() {
    const { onward, again, revisit, revisitedHost, stray, strayHost } = this;
    const hazards = { onward: onward.save(), again: again.save(), revisit: revisit.save(), stray: stray.save() };
    return { ...hazards, revisitedHost: revisitedHost.save(), strayHost: strayHost.save() };
  }
}

/**
 * How many logins an hour an account would make out of a host at this moment, with no intruder about. Three things
 * lead to one: it has just arrived there, it works there, or it strays there (a borrowed desk, a lost record).
 */
export class Departures {
  /** These describe the login that was last rated. */
  prompt = 0;
  sinceArrivalMs = 0;
  idleMs = 0;
  busyness = 1;
  onwardShare = 0;
  strayShare = 0;

  /** Hosts that are new, today's among them. */
  readonly youngHosts: number;
  /** As in the habits, but kept up through the day. */
  readonly arrivedMs: Float64Array;
  readonly leftMs: Float64Array;
  readonly #activeMs: Float64Array;
  readonly #today: Today;
  readonly #rates: DepartureRates;
  readonly #startMs: number;
  readonly #enteredMs: Float64Array;
  readonly #entriesPerQuarter: number;
  readonly #anyStrayRate: number;
  readonly #onwardKind: Uint8Array;
  readonly #againKind: Uint8Array;
  readonly #strayKind: Uint8Array;
  readonly #relocated: Map<number, number>;
  #againShare = 0;
  #revisitShare = 0;
  #arrivalsSeen = 0;

  constructor(today: Today, rates: DepartureRates) {
    const { habits, census, logins } = today;
    const { seats, accounts, hosts } = habits;
    this.#today = today;
    this.#rates = rates;
    this.#startMs = logins.day * DAY_MS;
    this.arrivedMs = seats.columns.arrivedMs.slice(0, seats.size);
    this.leftMs = seats.columns.leftMs.slice(0, seats.size);
    this.#activeMs = accounts.activeMs.slice();
    this.#onwardKind = new Uint8Array(seats.size);
    this.#againKind = new Uint8Array(seats.size);
    this.#classifySeats();
    this.#strayKind = Uint8Array.from(accounts.strays, (strays, account) =>
      census.accounts.departures[account] > 0 ? doublings(2 * strays, STRAY_LEVELS - 1) : NEWCOMER,
    );
    const unseen = new Set<Id>();
    for (const host of logins.src) if (hosts.firstSeenMs[host] === NEVER) unseen.add(host);
    this.youngHosts = census.totals.youngHosts + unseen.size;
    this.#anyStrayRate =
      (0.3 * (census.totals.strays - 0.95) * (1 - habits.surpriseMemory)) / census.totals.accounts / 24;
    this.#enteredMs = new Float64Array(hosts.strays.length).fill(NEVER);
    this.#entriesPerQuarter = 1 + Math.min(census.totals.hosts, logins.dst.length / 96) / 2;
    this.#relocated = relocations(today);
  }

  isYoung(host: Id): boolean {
    const firstSeenMs = this.#today.habits.hosts.firstSeenMs[host];
    return firstSeenMs === NEVER || this.#startMs - firstSeenMs < YOUNG_MS;
  }

  /** Logins must be rated in order, and each be recorded before the next. */
  rate(at: number): number {
    const { logins, habits, edge } = this.#today;
    const rates = this.#rates;
    const timeMs = logins.timeMs[at];
    const account = logins.user[at];
    const host = logins.src[at];
    const seat = habits.edges.columns.from[edge[at]];
    this.#seeArrivalsUpTo(timeMs + SKEW_MS);
    this.#findPrompt(account, host, seat, timeMs);
    this.busyness = habits.hours.busyness(account, timeMs);
    const awayMs = timeMs - this.leftMs[seat];
    const strayKind = this.#strayKind[account];
    const awake = this.idleMs > SPELL_MS ? this.busyness : 1;
    const onward =
      rates.onward.rate(this.#onwardKindOf(this.prompt), this.sinceArrivalMs) *
      (this.sinceArrivalMs > SPELL_MS ? this.busyness ** 1 : 1);
    const plain = this.sinceArrivalMs < 6e5 ? 2 / (logins.timeMs.length + 10) : 0;
    const again =
      rates.again.rate(this.#againKind[seat], awayMs) * (awayMs > SPELL_MS ? this.busyness : this.busyness ** 0);
    const idleMs = Math.min(this.idleMs, LONGEST_WAIT_MS);
    const { arrivals, departures } = habits.seats.columns;
    const isKnown = arrivals[seat] + departures[seat] > 0;
    const revisit = isKnown ? rates.revisit.rate(0, idleMs) * awake * this.#chanceOfRevisiting(account, host, seat) : 0;
    const stray = isKnown
      ? 0
      : (strayKind === NEWCOMER
          ? habits.firstsPerDay('accounts') / 24
          : rates.stray.rate(strayKind, idleMs) * awake + this.#anyStrayRate) *
        this.#chanceOfStrayingTo(account, host, timeMs);
    const share = this.#relocated.get(seat) ?? 0;
    const moved = share && (share * awake * this.#today.census.accounts.departures[account]) / habits.days / 24;
    const habit =
      (0.05 * this.busyness * Math.max(0, departures[seat] - habits.seats.columns.onward[seat])) /
      (habits.days + 1) /
      24;
    const lent =
      timeMs - this.#enteredMs[host] < 9e5 && this.#today.beliefs.kindOf(account) === 'service'
        ? 3 * Math.min(1, departures[seat] / (this.#today.census.hosts.arrivals[host] + 1))
        : 0;
    const rate = lent + habit + plain + onward + again + revisit + stray + moved;
    this.onwardShare = (plain + onward) / rate;
    this.#againShare = again / rate;
    this.#revisitShare = revisit / rate;
    this.strayShare = (stray + (isKnown ? 0 : 1 * moved)) / rate;
    return rate;
  }

  /** Moves past the login that was last rated, and learns `trust` of it. */
  record(at: number, trust: number): void {
    const { logins, habits, edge } = this.#today;
    const { onward, again, revisit, revisitedHost, stray, strayHost } = this.#rates;
    const timeMs = logins.timeMs[at];
    const account = logins.user[at];
    const seat = habits.edges.columns.from[edge[at]];
    const leftMs = this.leftMs[seat];
    const activeMs = this.#activeMs[account];
    onward.learn(this.#onwardKindOf(this.prompt), this.sinceArrivalMs, trust * this.onwardShare);
    again.learn(this.#againKind[seat], timeMs - leftMs, trust * this.#againShare);
    stray.learn(this.#strayKind[account], this.idleMs, trust * this.strayShare);
    revisit.learn(0, this.idleMs, trust * this.#revisitShare);
    if (this.strayShare > 0) strayHost.learn(trust * this.strayShare);
    else revisitedHost.learn(trust * this.#revisitShare);
    this.#waitOnward(seat, timeMs);
    revisit.wait(0, activeMs, Math.max(activeMs, this.#startMs), timeMs);
    again.wait(this.#againKind[seat], leftMs, Math.max(leftMs, this.#startMs), timeMs);
    stray.wait(this.#strayKind[account], activeMs, Math.max(activeMs, this.#startMs), timeMs);
    this.leftMs[seat] = this.#activeMs[account] = timeMs;
  }

  /** Counts the waits that are still open at midnight. */
  endDay(): void {
    const { again, revisit, stray } = this.#rates;
    const endMs = this.#startMs + DAY_MS;
    this.#seeArrivalsUpTo(endMs);
    const close = (hazard: Hazard, kinds: Uint8Array, sinceMs: Float64Array): void => {
      for (let row = 0; row < kinds.length; row++) {
        if (sinceMs[row] !== NEVER) hazard.wait(kinds[row], sinceMs[row], Math.max(sinceMs[row], this.#startMs), endMs);
      }
    };
    for (let seat = 0; seat < this.arrivedMs.length; seat++) this.#waitOnward(seat, endMs);
    close(revisit, new Uint8Array(this.#activeMs.length), this.#activeMs);
    close(again, this.#againKind, this.leftMs);
    close(stray, this.#strayKind, this.#activeMs);
  }

  /** Seats that have behaved alike share a life table. */
  #classifySeats(): void {
    const { habits, census } = this.#today;
    const { keys, size, columns } = habits.seats;
    const { arrivals, departures, onward, days, firstLeftMs } = columns;
    const { hosts, accounts } = census;
    const hostLeadsOn = hosts.onward.map((logins, host) => (logins + 0.1) / (hosts.arrivals[host] + 2));
    const goesOn = accounts.onward.map((logins, account) => (logins + 0.5) / (accounts.arrivals[account] + 5));
    for (let seat = 0; seat < size; seat++) {
      const expected = hostLeadsOn[keys[3 * seat + 1]] * Math.min(2, 0.3 + 5 * goesOn[keys[3 * seat]]);
      const perArrival = (onward[seat] + 3 * expected) / (arrivals[seat] + 3);
      this.#onwardKind[seat] =
        doublings(400 * perArrival, LEVELS - 1) + LEVELS * (departures[seat] > 0 ? 2 : Number(arrivals[seat] > 0));
      if (departures[seat] === 0) continue;
      const perDay = Math.max(0, departures[seat] - onward[seat]) / habits.days;
      const maturity = this.#startMs - firstLeftMs[seat] < YOUNG_MS ? 0 : days[seat] < 0.4 * habits.days ? 1 : 2;
      this.#againKind[seat] = maturity * LEVELS + 1 + doublings(16 * perDay, LEVELS - 2);
    }
  }

  /** An arrival that has already led on is less likely to do so again. */
  #onwardKindOf(seat: number): number {
    const kind = this.#onwardKind[seat];
    return this.leftMs[seat] >= this.arrivedMs[seat] ? 3 * LEVELS + (kind % LEVELS) : kind;
  }

  #waitOnward(seat: number, untilMs: number): void {
    const arrivedMs = this.arrivedMs[seat];
    const fromMs = Math.max(arrivedMs, this.leftMs[seat], this.#startMs);
    if (untilMs > fromMs) this.#rates.onward.wait(this.#onwardKindOf(seat), arrivedMs, fromMs, untilMs);
  }

  #seeArrivalsUpTo(untilMs: number): void {
    const { logins, habits, edge } = this.#today;
    const { timeMs } = logins;
    for (; this.#arrivalsSeen < timeMs.length && timeMs[this.#arrivalsSeen] <= untilMs; this.#arrivalsSeen++) {
      const seat = habits.edges.columns.to[edge[this.#arrivalsSeen]];
      const nowMs = timeMs[this.#arrivalsSeen];
      this.#waitOnward(seat, nowMs);
      this.arrivedMs[seat] = this.#enteredMs[logins.dst[this.#arrivalsSeen]] = nowMs;
    }
  }

  /** A person may arrive under one of their accounts and go on under another. */
  #findPrompt(account: Id, host: Id, seat: number, timeMs: number): void {
    const { habits, beliefs } = this.#today;
    let activeMs = this.#activeMs[account];
    this.prompt = seat;
    for (const other of beliefs.accountsLike(account)) {
      const otherSeat = habits.seats.find(other, host);
      if (otherSeat >= 0 && this.arrivedMs[otherSeat] > this.arrivedMs[this.prompt]) this.prompt = otherSeat;
      activeMs = Math.max(activeMs, this.#activeMs[other]);
    }
    this.sinceArrivalMs = timeMs - this.arrivedMs[this.prompt];
    this.idleMs = timeMs - activeMs;
  }

  #chanceOfRevisiting(account: Id, host: Id, seat: number): number {
    const { habits, census } = this.#today;
    const { arrivals, departures, onward } = habits.seats.columns;
    const { guesses } = this.#rates.revisitedHost;
    guesses[0] = departures[seat] / (census.accounts.departures[account] || 1);
    guesses[1] = reachOf(arrivals[seat]) / (census.accounts.reach[account] || 1);
    guesses[2] = Math.min(onward[seat], departures[seat]) / (census.accounts.onward[account] + 1);
    guesses[3] = arrivals[seat] > 0 ? census.hosts.exit[host] / (census.accounts.exits[account] + 0.3) : 0;
    return this.#rates.revisitedHost.blend(0);
  }

  #chanceOfStrayingTo(account: Id, host: Id, timeMs: number): number {
    const { habits, census } = this.#today;
    const { guesses } = this.#rates.strayHost;
    guesses[0] = Math.max(0, census.hosts.sitters[host] - 1) / census.totals.guests;
    guesses[1] = habits.hosts.strays[host] / census.totals.strays;
    guesses[2] = this.isYoung(host) ? 1 / this.youngHosts : 0;
    guesses[3] = 1 / census.totals.hosts;
    const isShared = this.#today.beliefs.kindOf(account) === 'service';
    guesses[4] = isShared && timeMs - this.#enteredMs[host] < 15 * 6e4 ? 1 / this.#entriesPerQuarter : 0;
    return this.#rates.strayHost.blend(isShared ? NEWCOMER + 1 : this.#strayKind[account]);
  }
}
