/**
 * One simultaneous turn. The attacker knows its type and picks a move; the defender knows only the prior over types and
 * picks an action.
 */
export interface StageGame {
  prior: readonly number[];
  moves: number;
  actions: number;
  /** Each side's payoffs: for each type in turn, one cell for each (move, action), row by row. */
  attacker: readonly number[];
  defender: readonly number[];
}

/** Mixed strategies: for each type a distribution over moves, and one distribution over actions. */
export interface Strategies {
  attacker: number[][];
  defender: number[];
}

export type Side = 'attacker' | 'defender';

/** What each move earns one type of attacker against the defender's mix. */
export function moveValues(game: StageGame, type: number, defence: readonly number[]): number[] {
  const values: number[] = [];
  for (let move = 0, at = type * game.moves * game.actions; move < game.moves; move++) {
    let value = 0;
    for (let action = 0; action < game.actions; action++) value += game.attacker[at++] * defence[action];
    values.push(value);
  }
  return values;
}

/** What each action earns the defender against the attackers' mixes. */
export function actionValues(game: StageGame, attack: Strategies['attacker']): number[] {
  const values: number[] = [];
  for (let action = 0; action < game.actions; action++) {
    let value = 0;
    for (let type = 0, at = action; type < attack.length; type++) {
      for (let move = 0; move < game.moves; move++, at += game.actions) {
        value += game.prior[type] * attack[type][move] * game.defender[at];
      }
    }
    values.push(value);
  }
  return values;
}

export interface Appraisal {
  /** Expected payoffs. The attacker's is averaged over types. */
  value: Record<Side, number>;
  /** The most that the defender, or any one type, would gain by changing strategy alone. Zero at an equilibrium. */
  regret: number;
}

export function appraise(game: StageGame, { attacker, defender }: Strategies): Appraisal {
  const byAction = actionValues(game, attacker);
  const value = { attacker: 0, defender: expectation(defender, byAction) };
  let regret = Math.max(0, largest(byAction) - value.defender);
  for (let type = 0; type < attacker.length; type++) {
    const byMove = moveValues(game, type, defender);
    const earned = expectation(attacker[type], byMove);
    value.attacker += game.prior[type] * earned;
    regret = Math.max(regret, largest(byMove) - earned);
  }
  return { value, regret };
}

export function expectation(mix: readonly number[], values: readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < mix.length; index++) sum += mix[index] * values[index];
  return sum;
}

export function largest(values: readonly number[]): number {
  let most = Number.NEGATIVE_INFINITY;
  for (const value of values) if (value > most) most = value;
  return most;
}

/** The size of a game's payoffs, against which rounding errors are judged. */
export function payoffScale({ attacker, defender }: StageGame): number {
  let scale = 0;
  for (let at = 0; at < attacker.length; at++) scale = Math.max(scale, Math.abs(attacker[at]), Math.abs(defender[at]));
  return scale;
}
