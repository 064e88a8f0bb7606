import { Hazard } from './hazard.ts';
import { AGAIN_FAMILIES, LEVELS, ONWARD_FAMILIES, STRAY_KINDS } from './kinds.ts';
import { Mixture } from './mixture.ts';

export type SavedDepartureRates = Record<'onward' | 'again' | 'revisit' | 'stray', Float64Array[]> &
  Record<'revisitedHost' | 'strayHost', Float64Array>;

/** What the whole company has taught about when an account's logins leave a host. */
export class DepartureRates {
  /** After it arrived there. */
  readonly onward: Hazard;
  /** After it last left there. */
  readonly again: Hazard;
  /** After it was last active anywhere: from some host that it knows, and then from which. */
  readonly revisit: Hazard;
  readonly revisitedHost: Mixture;
  /** The same for a host that it does not know. Service accounts have a context of their own, the last. */
  readonly stray: Hazard;
  readonly strayHost: Mixture;

  constructor(saved?: SavedDepartureRates) {
    this.onward = new Hazard({ families: ONWARD_FAMILIES, levels: LEVELS, priorShare: 0.01 }, saved?.onward);
    this.again = new Hazard({ families: AGAIN_FAMILIES, levels: LEVELS, priorShare: 0.03 }, saved?.again);
    this.revisit = new Hazard({ families: 1, levels: 1, priorShare: 0.003 }, saved?.revisit);
    this.revisitedHost = new Mixture(1, 4, saved?.revisitedHost);
    this.stray = new Hazard({ families: 1, levels: STRAY_KINDS, priorShare: 0.003 }, saved?.stray);
    this.strayHost = new Mixture(STRAY_KINDS + 1, 5, saved?.strayHost);
  }

  endDay(memory: number): void {
    const { onward, again, revisit, revisitedHost, stray, strayHost } = this;
    for (const table of [onward, again, revisit, revisitedHost, stray, strayHost]) table.endDay(memory);
  }

  save(): SavedDepartureRates {
    const { onward, again, revisit, revisitedHost, stray, strayHost } = this;
    const hazards = { onward: onward.save(), again: again.save(), revisit: revisit.save(), stray: stray.save() };
    return { ...hazards, revisitedHost: revisitedHost.save(), strayHost: strayHost.save() };
  }
}
