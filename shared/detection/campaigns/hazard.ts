import { HOUR_MS } from '../../time/days.ts';
import { fade } from './table.ts';

const FIRST_BAND_MS = 15_000;
/** Each band of waiting times is twice as long as the one before. The last ends after 45 days. */
const BANDS = 19;
const EDGES_MS = Float64Array.from({ length: BANDS + 1 }, (_, band) => band && FIRST_BAND_MS * 2 ** (band - 1));
const PRIOR_LOGINS = 0.5;

export const LONGEST_WAIT_MS = EDGES_MS[BANDS] - 1;

/**
 * A life table: how many logins an hour follow some event, by how long ago the event was, for each of several classes.
 * It is logins seen over hours waited, so it needs no assumption about the shape of people's habits.
 */
export class Hazard {
  readonly #logins: Float64Array;
  readonly #hours: Float64Array;
  /** Today's waits, as steps: the running sum over a class's bands is how many waits went right through each. */
  readonly #crossings: Float64Array;
  readonly #rates: Float64Array;
  readonly #priorShare: number;

  /** Until it has seen more, it expects `priorShare` of a login in each band. */
  constructor(classes: number, priorShare: number, saved?: Float64Array[]) {
    this.#logins = saved?.[0].slice() ?? new Float64Array(classes * BANDS);
    this.#hours = saved?.[1].slice() ?? new Float64Array(classes * BANDS);
    this.#crossings = new Float64Array(classes * BANDS);
    this.#rates = new Float64Array(classes * BANDS);
    this.#priorShare = priorShare;
    this.#setRates();
  }

  /** Logins an hour, as of the end of yesterday. */
  rate(kind: number, waitMs: number): number {
    return waitMs > LONGEST_WAIT_MS ? 0 : this.#rates[kind * BANDS + bandOf(waitMs)];
  }

  /** Credits the table with its share of a login. */
  learn(kind: number, waitMs: number, share: number): void {
    if (waitMs <= LONGEST_WAIT_MS) this.#logins[kind * BANDS + bandOf(waitMs)] += share;
  }

  /** Records that a login could have followed the event at `sinceMs` at any time from `fromMs` to `toMs`. */
  wait(kind: number, sinceMs: number, fromMs: number, toMs: number): void {
    if (fromMs - sinceMs > LONGEST_WAIT_MS || toMs <= sinceMs) return;
    this.#waitUpTo(kind, Math.min(toMs - sinceMs, LONGEST_WAIT_MS), 1);
    if (fromMs > sinceMs) this.#waitUpTo(kind, fromMs - sinceMs, -1);
    else this.#crossings[kind * BANDS]++;
  }

  endDay(memory: number): void {
    for (let cell = 0, through = 0; cell < this.#hours.length; cell++) {
      through += this.#crossings[cell];
      this.#hours[cell] += through * hoursIn(cell % BANDS);
    }
    this.#crossings.fill(0);
    fade(this.#logins, memory);
    fade(this.#hours, memory);
    this.#setRates();
  }

  save(): Float64Array[] {
    return [this.#logins.slice(), this.#hours.slice()];
  }

  #waitUpTo(kind: number, waitMs: number, sign: number): void {
    const band = bandOf(waitMs);
    this.#hours[kind * BANDS + band] += (sign * (waitMs - EDGES_MS[band])) / HOUR_MS;
    this.#crossings[kind * BANDS + band] -= sign;
  }

  #setRates(): void {
    for (let cell = 0; cell < this.#rates.length; cell++) {
      const priorHours = (PRIOR_LOGINS / this.#priorShare) * Math.max(hoursIn(cell % BANDS), 0.1);
      this.#rates[cell] = (this.#logins[cell] + PRIOR_LOGINS) / (this.#hours[cell] + priorHours);
    }
  }
}

function bandOf(waitMs: number): number {
  return 32 - Math.clz32(Math.max(waitMs, 0) / FIRST_BAND_MS);
}

function hoursIn(band: number): number {
  return (EDGES_MS[band + 1] - EDGES_MS[band]) / HOUR_MS;
}
