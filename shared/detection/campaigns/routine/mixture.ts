import { sum } from '../../../numbers/lists.ts';
import { fade } from '../history/table.ts';

const PRIOR_LOGINS = 0.3;

/**
 * Blends several guesses at one probability. In each context, a guess weighs as much as it has explained of past logins
 * (expectation-maximisation, one day at a step).
 */
export class Mixture {
  /** The caller writes each guess's probability for the login at hand here. */
  readonly guesses: Float64Array;
  readonly #explained: Float64Array;
  readonly #weights: Float64Array;
  #first = 0;
  #blend = 0;

  constructor(contexts: number, guesses: number, saved?: Float64Array) {
    this.guesses = new Float64Array(guesses);
    this.#explained = saved ?? new Float64Array(contexts * guesses);
    this.#weights = new Float64Array(contexts * guesses);
    this.#setWeights();
  }

  blend(context: number): number {
    const { guesses } = this;
    const first = context * guesses.length;
    let blend = 0;
    for (let guess = 0; guess < guesses.length; guess++) blend += this.#weights[first + guess] * guesses[guess];
    this.#first = first;
    this.#blend = blend;
    return blend;
  }

  /** Learns from the login that was last blended. */
  learn(share: number): void {
    const { guesses } = this;
    const first = this.#first;
    const scale = share / this.#blend;
    for (let guess = 0; guess < guesses.length; guess++) {
      this.#explained[first + guess] += scale * this.#weights[first + guess] * guesses[guess];
    }
  }

  endDay(memory: number): void {
    fade(this.#explained, memory);
    this.#setWeights();
  }

  save(): Float64Array {
    return this.#explained;
  }

  #setWeights(): void {
    const { length } = this.guesses;
    for (let first = 0; first < this.#weights.length; first += length) {
      const logins = this.#explained.subarray(first, first + length).map((explained) => explained + PRIOR_LOGINS);
      const total = sum(logins);
      this.#weights.set(
        logins.map((explained) => explained / total),
        first,
      );
    }
  }
}
