import type { Play } from './learner.ts';
import { TransitionCounts } from './transition-counts.ts';

/** Roughly how many of a state's plays each memory holds, for each cell that the state has. */
const SHORT_MEMORY = 8;
const LONG_MEMORY = 2000;
/** The log-likelihood ratio that is taken as proof of a change. */
const PROOF = 5;
/** No one play may prove a change by itself. */
const LEAST_CHANCE = 0.02;

/**
 * One state's transition counts in a world that may change. Forgetting at a fixed rate would be either slow to adapt or
 * for ever noisy. So a short memory runs beside the long one, and takes its place when a CUSUM test shows that it has
 * been predicting better.
 */
export class DriftingCounts {
  /** The counts to plan on. */
  readonly long: TransitionCounts;
  readonly #short: TransitionCounts;
  readonly #cells: number;
  #evidence = 0;
  /** The plays since the short memory last had no lead. */
  #suspects: Play[] = [];

  constructor(moves: number, actions: number) {
    this.long = new TransitionCounts(moves, actions);
    this.#short = new TransitionCounts(moves, actions);
    this.#cells = moves * actions;
  }

  add(play: Play): void {
    const lead = (this.#short.chanceOf(play) + LEAST_CHANCE) / (this.long.chanceOf(play) + LEAST_CHANCE);
    this.#evidence = Math.max(0, this.#evidence + Math.log(lead));
    this.#remember(this.#short, SHORT_MEMORY, play);
    this.#remember(this.long, LONG_MEMORY, play);
    this.#suspects.push(play);
    if (this.#evidence > PROOF) {
      this.long.fade(0);
      for (const suspect of this.#suspects) this.long.add(suspect);
      this.#evidence = 0;
    }
    if (this.#evidence === 0) this.#suspects = [];
  }

  #remember(counts: TransitionCounts, memory: number, play: Play): void {
    counts.fade(1 - 1 / (memory * this.#cells));
    counts.add(play);
  }
}
