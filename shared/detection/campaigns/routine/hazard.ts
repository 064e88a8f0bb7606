import { HOUR_MS } from '../../../time/days.ts';
import { fade } from '../history/table.ts';

/** Waits are counted in ticks, and in two bands to each doubling. The last band ends after 45 days. */
const TICK_MS = 15_000;
const BANDS = 36;
const EDGES_MS = Float64Array.from(
  { length: BANDS + 1 },
  (_, band) => TICK_MS * (band < 2 ? band : (2 + (band % 2)) * 2 ** ((band >> 1) - 1)),
);
/** How many logins' weight a family's first guess has, and how many its shape has in each of its kinds. */
const [PRIOR_LOGINS, FAMILY_LOGINS] = [0.1, 2];

export const LONGEST_WAIT_MS = EDGES_MS[BANDS] - 1;

export interface HazardLayout {
  /** Kinds are numbered family by family. Those of one family differ mostly in level, so they share a shape. */
  families: number;
  levels: number;
  /** Until it has seen more, it expects this share of a login in each band. */
  priorShare: number;
}

/**
 * A life table: how many logins an hour follow some event, by how long ago the event was, for each of several kinds.
 * It is logins seen over hours waited, so it needs no assumption about the shape of people's habits.
 */
export class Hazard {
  readonly #layout: HazardLayout;
  readonly #logins: Float64Array;
  readonly #hours: Float64Array;
  /** Today's waits, as steps: the running sum over the bands is how many waits went right through each. */
  readonly #crossings: Float64Array;
  readonly #rates: Float64Array;

  constructor(layout: HazardLayout, saved?: Float64Array[]) {
    const cells = layout.families * layout.levels * BANDS;
    this.#layout = layout;
    this.#logins = saved?.[0] ?? new Float64Array(cells);
    this.#hours = saved?.[1] ?? new Float64Array(cells);
    this.#crossings = new Float64Array(cells);
    this.#rates = new Float64Array(cells);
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
    return [this.#logins, this.#hours];
  }

  #waitUpTo(kind: number, waitMs: number, sign: number): void {
    const band = bandOf(waitMs);
    this.#hours[kind * BANDS + band] += (sign * (waitMs - EDGES_MS[band])) / HOUR_MS;
    this.#crossings[kind * BANDS + band] -= sign;
  }

  /** A cell with little data of its own leans on its family's shape, at its kind's level. */
  #setRates(): void {
    const { families, levels } = this.#layout;
    for (let first = 0; first < families * levels * BANDS; first += levels * BANDS) {
      const { shape, scale } = this.#fitFamily(first);
      for (let offset = 0; offset < levels * BANDS; offset++) {
        const expected = scale[Math.floor(offset / BANDS)] * shape[offset % BANDS];
        const cell = first + offset;
        this.#rates[cell] = (this.#logins[cell] + FAMILY_LOGINS) / (this.#hours[cell] + FAMILY_LOGINS / expected);
      }
    }
  }

  /** The best fit of rate = scale of the kind x shape of the band, by fitting each to the other in turn. */
  #fitFamily(first: number): { shape: Float64Array; scale: Float64Array } {
    const { levels, priorShare } = this.#layout;
    const shape = new Float64Array(BANDS);
    const scale = new Float64Array(levels).fill(1);
    for (let round = 0; round < 3; round++) {
      for (let band = 0; band < BANDS; band++) {
        let logins = PRIOR_LOGINS * Math.min(1, hoursIn(band) * 2);
        let hours = (PRIOR_LOGINS / priorShare) * Math.max(hoursIn(band), 0.1);
        for (let level = 0; level < levels; level++) {
          logins += this.#logins[first + level * BANDS + band];
          hours += scale[level] * this.#hours[first + level * BANDS + band];
        }
        shape[band] = logins / hours;
      }
      for (let level = 0; level < levels; level++) {
        let [logins, expected] = [0.5, 0.5];
        for (let band = 0; band < BANDS; band++) {
          logins += this.#logins[first + level * BANDS + band];
          expected += shape[band] * this.#hours[first + level * BANDS + band];
        }
        scale[level] = logins / expected;
      }
    }
    return { shape, scale };
  }
}

function bandOf(waitMs: number): number {
  const ticks = (Math.max(waitMs, 0) / TICK_MS) | 0;
  if (ticks < 2) return ticks;
  const doublings = 31 - Math.clz32(ticks);
  return 2 * doublings + ((ticks >> (doublings - 1)) & 1);
}

function hoursIn(band: number): number {
  return (EDGES_MS[band + 1] - EDGES_MS[band]) / HOUR_MS;
}
