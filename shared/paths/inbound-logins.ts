import type { Id, Step } from './login.ts';
import { TupleIndex } from './tuple-index.ts';

/** The latest login on one edge into a host. It changes when the edge is used again, so copy it to keep it. */
export interface Cause extends Step {
  /** Rises each time an edge comes into the window. A caller can skip the causes that it has already weighed. */
  arrival: number;
}

interface Link extends Cause {
  newer: Link | undefined;
  older: Link | undefined;
}

const SAVED_WIDTH = 4;

/**
 * The causality engine's memory: a login out of a host may have been caused by any login into it within the window.
 * Each host's inbound edges are kept newest first, so that asking costs no more than the answer.
 */
export class InboundLogins {
  readonly #windowMs: number;
  readonly #edges = new TupleIndex();
  #links: Link[] = [];
  #newest: (Link | undefined)[] = [];
  #lastArrival: number[] = [];
  #arrivals = 0;

  constructor(windowMs: number, saved: Float64Array = new Float64Array()) {
    this.#windowMs = windowMs;
    this.#load(saved, Number.NEGATIVE_INFINITY);
  }

  /** Logins must come in time order. */
  add(timeMs: number, user: Id, src: Id, dst: Id): void {
    const index = this.#edges.add(user, src, dst);
    if (index === this.#links.length) {
      const never = Number.NEGATIVE_INFINITY;
      this.#links.push({ timeMs: never, user, src, dst, arrival: 0, newer: undefined, older: undefined });
    }
    while (this.#newest.length <= dst) {
      this.#newest.push(undefined);
      this.#lastArrival.push(0);
    }
    const link = this.#links[index];
    if (timeMs - link.timeMs > this.#windowMs) link.arrival = this.#lastArrival[dst] = ++this.#arrivals;
    link.timeMs = timeMs;
    this.#moveToFront(link);
  }

  /** The possible causes of a login out of `host`, newest first, and at most `limit` of them. */
  causes(host: Id, timeMs: number, limit: number): Cause[] {
    const causes: Cause[] = [];
    let link = this.#newest[host];
    while (link && timeMs - link.timeMs <= this.#windowMs && causes.length < limit) {
      causes.push(link);
      link = link.older;
    }
    return causes;
  }

  /** Whether the edge was used within the window before `timeMs`. */
  has(timeMs: number, user: Id, src: Id, dst: Id): boolean {
    const index = this.#edges.find(user, src, dst);
    return index >= 0 && timeMs - this.#links[index].timeMs <= this.#windowMs;
  }

  /** The highest `arrival` among the host's causes, or 0. */
  lastArrival(host: Id): number {
    return this.#lastArrival[host] ?? 0;
  }

  /** Forgets the logins that can cause nothing from `timeMs` on. Arrivals are numbered afresh. */
  advanceTo(timeMs: number): void {
    this.#load(this.save(), timeMs - this.#windowMs);
  }

  /** Each host's logins, oldest first. */
  save(): Float64Array {
    const saved = new Float64Array(SAVED_WIDTH * this.#links.length);
    let at = saved.length;
    for (const newest of this.#newest) {
      for (let link = newest; link; link = link.older) {
        saved[--at] = link.dst;
        saved[--at] = link.src;
        saved[--at] = link.user;
        saved[--at] = link.timeMs;
      }
    }
    return saved;
  }

  #load(saved: Float64Array, fromMs: number): void {
    this.#edges.clear();
    this.#links = [];
    this.#newest = [];
    this.#lastArrival = [];
    this.#arrivals = 0;
    for (let at = 0; at < saved.length; at += SAVED_WIDTH) {
      if (saved[at] >= fromMs) this.add(saved[at], saved[at + 1] | 0, saved[at + 2] | 0, saved[at + 3] | 0);
    }
  }

  #moveToFront(link: Link): void {
    const front = this.#newest[link.dst];
    if (front === link) return;
    if (link.newer) link.newer.older = link.older;
    if (link.older) link.older.newer = link.newer;
    link.newer = undefined;
    link.older = front;
    if (front) front.newer = link;
    this.#newest[link.dst] = link;
  }
}
