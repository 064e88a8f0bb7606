import { adoptBasis, lemke } from './lemke.ts';
import { type Appraisal, appraise, payoffScale, type StageGame, type Strategies } from './stage-game.ts';
import { ExactTableau, FloatTableau, type Tableau } from './tableau.ts';

export interface Equilibrium extends Strategies, Appraisal {
  /** The variables that the solver ended on. It tries them first on a similar game. */
  basis: readonly number[];
}

/** The regret allowed to rounding, as a share of the largest payoff. */
const TOLERANCE = 1e-12;

/**
 * A Bayesian Nash equilibrium. Of several, it keeps to the support of `previous` while that is still one, so that
 * values do not jump as payoffs are learned. An answer that fails the regret check is redone in exact arithmetic.
 */
export function solveStage(game: StageGame, previous?: Equilibrium): Equilibrium {
  const allowed = TOLERANCE * payoffScale(game);
  const checked = (tableau: Tableau): Equilibrium | undefined => {
    const found = readEquilibrium(game, tableau);
    return found.regret <= allowed ? found : undefined;
  };
  const onBasis = (basis: readonly number[]): Equilibrium | undefined => {
    const tableau = tableauOf(game);
    return adoptBasis(tableau, basis) ? checked(tableau) : undefined;
  };
  const fromScratch = (tableau: Tableau): Equilibrium | undefined =>
    // A long run of pivots gathers rounding errors, which going straight to its last basis avoids.
    lemke(tableau) ? (checked(tableau) ?? onBasis(tableau.basis)) : undefined;

  const found =
    (previous && onBasis(previous.basis)) ??
    fromScratch(tableauOf(game)) ??
    fromScratch(new ExactTableau(tableauOf(game)));
  if (!found) throw new RangeError('No equilibrium of the stage game passed the regret check');
  return found;
}

/**
 * The game as a linear complementarity problem, which grows only linearly with the number of types. Its variables are
 * each type's move probabilities, the action probabilities, each type's least cost, and the defender's least cost.
 */
function tableauOf(game: StageGame): FloatTableau {
  const { prior, moves, actions } = game;
  const firstAction = prior.length * moves;
  const firstCost = firstAction + actions;
  const defenderCost = firstCost + prior.length;
  const tableau = new FloatTableau(defenderCost + 1);
  const attackerCosts = asCosts(game.attacker);
  const defenderCosts = asCosts(game.defender);
  const addChoice = (choice: number, leastCost: number): void => {
    tableau.setCoefficient(choice, leastCost, -1);
    tableau.setCoefficient(leastCost, choice, 1);
    tableau.setConstant(leastCost, -1);
  };

  for (let action = 0; action < actions; action++) addChoice(firstAction + action, defenderCost);
  for (let move = 0, at = 0; move < firstAction; move++) {
    const type = Math.floor(move / moves);
    addChoice(move, firstCost + type);
    for (let action = firstAction; action < firstCost; action++, at++) {
      tableau.setCoefficient(move, action, attackerCosts[at]);
      tableau.setCoefficient(action, move, prior[type] * defenderCosts[at]);
    }
  }
  return tableau;
}

/** Maps payoffs to costs from 1 (the best) to 2, which leaves the equilibria as they are. */
function asCosts(payoffs: readonly number[]): number[] {
  const best = Math.max(...payoffs);
  const range = best - Math.min(...payoffs) || 1;
  return payoffs.map((payoff) => 1 + (best - payoff) / range);
}

function readEquilibrium(game: StageGame, tableau: Tableau): Equilibrium {
  const { basis, size } = tableau;
  const mixAt = (first: number, length: number): number[] => {
    const weights: number[] = [];
    let total = 0;
    for (let variable = size + first; weights.length < length; variable++) {
      const row = basis.indexOf(variable);
      const weight = row < 0 ? 0 : tableau.value(row);
      weights.push(weight > Number.EPSILON * size ? weight : 0);
      total += weights[weights.length - 1];
    }
    return weights.map((weight) => weight / total);
  };
  const attacker = game.prior.map((_, type) => mixAt(type * game.moves, game.moves));
  const defender = mixAt(game.prior.length * game.moves, game.actions);
  const { value, regret } = appraise(game, { attacker, defender });
  return { attacker, defender, value, regret, basis };
}
