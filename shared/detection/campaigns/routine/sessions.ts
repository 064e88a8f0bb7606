import { DAY_MS } from '../../../time/days.ts';
import { NEVER } from '../history/table.ts';
import type { Today } from '../today.ts';
import type { DepartureRates } from './departure-rates.ts';
import type { Hazard } from './hazard.ts';
import { type Kinds, spent } from './kinds.ts';

/** Clocks differ, so a login into a host may be stamped a little after the login out of it that it led to. */
const SKEW_MS = 20_000;

/** When each account last arrived at and left each host, kept up through the day. It tells the life tables each wait. */
export class Sessions {
  /** By seat. */
  readonly arrivedMs: Float64Array;
  readonly leftMs: Float64Array;
  /** By account, and by host. */
  readonly activeMs: Float64Array;
  readonly enteredMs: Float64Array;
  readonly #today: Today;
  readonly #rates: DepartureRates;
  readonly #kinds: Kinds;
  readonly #startMs: number;
  #arrivalsSeen = 0;

  constructor(today: Today, rates: DepartureRates, kinds: Kinds) {
    const { seats, accounts, hosts } = today.habits;
    this.arrivedMs = seats.columns.arrivedMs.slice(0, seats.size);
    this.leftMs = seats.columns.leftMs.slice(0, seats.size);
    this.activeMs = accounts.activeMs.slice();
    this.enteredMs = new Float64Array(hosts.strays.length).fill(NEVER);
    this.#today = today;
    this.#rates = rates;
    this.#kinds = kinds;
    this.#startMs = today.logins.day * DAY_MS;
  }

  onwardKind(seat: number): number {
    return this.leftMs[seat] >= this.arrivedMs[seat] ? spent(this.#kinds.onward[seat]) : this.#kinds.onward[seat];
  }

  /** Takes in the arrivals that could have led to a login at `nowMs`. */
  advanceTo(nowMs: number): void {
    const { logins, to } = this.#today;
    const { timeMs, dst } = logins;
    let at = this.#arrivalsSeen;
    for (; at < timeMs.length && timeMs[at] <= nowMs + SKEW_MS; at++) {
      const seat = to[at];
      this.#waitOnward(seat, timeMs[at]);
      this.arrivedMs[seat] = this.enteredMs[dst[at]] = timeMs[at];
    }
    this.#arrivalsSeen = at;
  }

  leave(account: number, seat: number, timeMs: number): void {
    this.#waitOnward(seat, timeMs);
    this.#wait(this.#rates.again, this.#kinds.again[seat], this.leftMs[seat], timeMs);
    this.#waitIdle(account, timeMs);
    this.leftMs[seat] = this.activeMs[account] = timeMs;
  }

  /** Counts the waits that are still open at midnight. */
  endDay(): void {
    const endMs = this.#startMs + DAY_MS;
    this.advanceTo(endMs);
    for (let seat = 0; seat < this.leftMs.length; seat++) {
      this.#waitOnward(seat, endMs);
      this.#wait(this.#rates.again, this.#kinds.again[seat], this.leftMs[seat], endMs);
    }
    for (let account = 0; account < this.activeMs.length; account++) this.#waitIdle(account, endMs);
  }

  #waitOnward(seat: number, untilMs: number): void {
    const arrivedMs = this.arrivedMs[seat];
    const fromMs = Math.max(arrivedMs, this.leftMs[seat], this.#startMs);
    if (untilMs > fromMs) this.#rates.onward.wait(this.onwardKind(seat), arrivedMs, fromMs, untilMs);
  }

  #waitIdle(account: number, untilMs: number): void {
    this.#wait(this.#rates.revisit, 0, this.activeMs[account], untilMs);
    this.#wait(this.#rates.stray, this.#kinds.stray[account], this.activeMs[account], untilMs);
  }

  #wait(hazard: Hazard, kind: number, sinceMs: number, untilMs: number): void {
    hazard.wait(kind, sinceMs, Math.max(sinceMs, this.#startMs), untilMs);
  }
}
