import type { Equilibrium } from '../game/equilibrium.ts';

/** The state after the game's last turn. */
export const END = -1;

/** What both sides see of one turn. The attacker's type is no part of it. */
export interface Play {
  state: number;
  move: number;
  action: number;
  next: number;
}

/** Knows the rewards, and learns where actions lead only by watching. */
export interface Learner {
  /** The equilibrium of each state's Q-tables, as they now stand. */
  readonly equilibria: readonly Equilibrium[];
  learn(play: Play): void;
  /** The mix of actions that it would now recommend. */
  defence(state: number): number[];
}
