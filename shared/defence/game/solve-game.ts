import { type Equilibrium, solveStage } from './equilibrium.ts';
import { type Game, largestGap, lookAhead, type Values, WORTHLESS } from './game.ts';
import { largest, payoffScale, type StageGame } from './stage-game.ts';

export interface Solution {
  /** Each state's Q-tables, and their equilibrium. */
  tables: StageGame[];
  equilibria: Equilibrium[];
  /** The Bellman residual: the most that any state's value moved in the last sweep. */
  residual: number;
  /** If false, the strategies are only the closest that the search came, and are no equilibrium of the whole game. */
  converged: boolean;
}

/** Shorter steps settle many general-sum games in which full steps circle the answer. Some games defeat them all. */
const STEP_SIZES = [1, 0.5, 0.15];

/**
 * A stationary equilibrium of a game whose transitions are known, by value iteration. `tolerance` is the residual that
 * counts as none, as a share of the largest Q-value.
 */
export function solveGame(game: Game, tolerance = 1e-12): Solution {
  const attempts: Solution[] = [];
  for (const stepSize of STEP_SIZES) {
    const attempt = iterate(game, stepSize, tolerance);
    if (attempt.converged) return attempt;
    attempts.push(attempt);
  }
  return attempts.reduce((best, attempt) => (attempt.residual < best.residual ? attempt : best));
}

/** Sweeps until the values settle, or until the residual has failed to halve in several times the usual wait. */
function iterate(game: Game, stepSize: number, tolerance: number): Solution {
  const patience = 30 + 4 / ((1 - game.discount) * stepSize);
  let values: Values = game.rewards.map(() => WORTHLESS);
  let latest = sweep(game, values, [], tolerance);
  let best = latest;
  for (let waited = 0; !latest.converged && waited < patience; waited++) {
    const { equilibria } = latest;
    values = values.map(({ attacker, defender }, state) => ({
      attacker: attacker + stepSize * (equilibria[state].value.attacker - attacker),
      defender: defender + stepSize * (equilibria[state].value.defender - defender),
    }));
    latest = sweep(game, values, equilibria, tolerance);
    if (latest.residual < best.residual / 2) [best, waited] = [latest, 0];
  }
  return latest.converged ? latest : best;
}

function sweep(game: Game, values: Values, previous: readonly Equilibrium[], tolerance: number): Solution {
  const tables = game.rewards.map((rewards, state) =>
    lookAhead(rewards, game.transitions[state], values, game.discount),
  );
  const equilibria = tables.map((table, state) => solveStage(table, previous[state]));
  const updated = equilibria.map(({ value }) => value);
  const residual = largestGap(updated, values);
  return { tables, equilibria, residual, converged: residual <= tolerance * largest(tables.map(payoffScale)) };
}
