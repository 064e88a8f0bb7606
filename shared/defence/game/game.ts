import type { Side, StageGame } from './stage-game.ts';

/** A stochastic game in which the attacker's type is drawn afresh each turn. This is the part that a learner knows. */
export interface Rules {
  discount: number;
  /** Each state's immediate rewards. */
  rewards: readonly StageGame[];
}

export interface Game extends Rules {
  /** For each state, and each of its (move, action) cells, where play goes next. */
  transitions: readonly (readonly Outcomes[])[];
}

/** The possible next states. Whatever chance they leave over ends the game. */
export type Outcomes = readonly { state: number; chance: number }[];

/** What each state is worth to each side. */
export type Values = readonly Record<Side, number>[];

export const WORTHLESS: Record<Side, number> = { attacker: 0, defender: 0 };

/** The most that any state's worth to either side differs from its worth in `others`, or else from zero. */
export function largestGap(values: Values, others: Values = []): number {
  return values.reduce((most, { attacker, defender }, state) => {
    const other = others[state] ?? WORTHLESS;
    return Math.max(most, Math.abs(attacker - other.attacker), Math.abs(defender - other.defender));
  }, 0);
}

/** A state's Q-tables: its rewards, plus the discounted worth of where each cell leads. */
export function lookAhead(rewards: StageGame, cells: readonly Outcomes[], values: Values, discount: number): StageGame {
  const attacker = rewards.attacker.slice();
  const defender = rewards.defender.slice();
  for (let cell = 0; cell < cells.length; cell++) {
    let attackerFuture = 0;
    let defenderFuture = 0;
    for (const { state, chance } of cells[cell]) {
      attackerFuture += chance * values[state].attacker;
      defenderFuture += chance * values[state].defender;
    }
    for (let at = cell; at < attacker.length; at += cells.length) {
      attacker[at] += discount * attackerFuture;
      defender[at] += discount * defenderFuture;
    }
  }
  return { prior: rewards.prior, moves: rewards.moves, actions: rewards.actions, attacker, defender };
}

/** The game against an attacker who wants only the defender's loss. Its equilibrium defence is the maximin strategy. */
export function worstCase(game: Game): Game {
  const rewards = game.rewards.map((stage) => ({ ...stage, attacker: stage.defender.map((payoff) => -payoff) }));
  return { ...game, rewards };
}
