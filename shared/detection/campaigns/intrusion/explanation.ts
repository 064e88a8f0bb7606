import type { Foothold, Lead } from './trails.ts';

/** A story with a way in is more use to an analyst, so it is told unless one without is this much likelier. */
const WAY_IN = 5;

/** The ways in which a login could be an intruder's step, summed. */
export class Explanation {
  /** Logins an hour like this one that intruders would make. */
  rate = 0;
  /** The likeliest way: it follows a lead, or it starts from a foothold that is known, or neither. */
  lead: Lead | undefined;
  foothold: Foothold | undefined;
  #best = 0;

  reset(): void {
    this.rate = this.#best = 0;
    this.lead = this.foothold = undefined;
  }

  add(rate: number, lead?: Lead, foothold?: Foothold): void {
    this.rate += rate;
    const merit = lead ? WAY_IN * rate : rate;
    if (merit <= this.#best) return;
    this.#best = merit;
    this.lead = lead;
    this.foothold = foothold;
  }
}
