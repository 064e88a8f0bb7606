import { sum } from '../../numbers/lists.ts';
import type { Day } from '../../time/days.ts';
import { ACTIONS } from '../actions.ts';
import { lookAhead, type Outcomes } from '../game/game.ts';
import { type Solution, solveGame } from '../game/solve-game.ts';
import type { StageGame } from '../game/stage-game.ts';
import type { Step } from './experience.ts';
import { MOVES, STAGES, TYPES } from './incident.ts';
import type { Odds, Rehearsed } from './rehearsal.ts';
import type { Stakes } from './stakes.ts';

/** A company's own game, solved for its typical real incident. The states follow `STAGES`. */
export interface Playbook extends Solution {
  stages: PlaybookStage[];
}

interface PlaybookStage {
  /** For each (move, action) cell: the chance of success, where play goes, and how many real steps were seen. */
  succeeds: number[];
  transitions: Outcomes[];
  visits: number[];
  simulatedVisits: number;
}

const DISCOUNT = 0.9;
/** However many attacks were simulated, they weigh only this many real steps in each cell. */
const SIMULATION_WEIGHT = 4;
/** Attackers change, so a step's weight halves in this time. */
const HALF_LIFE_DAYS = 365;

/** The Q-tables that follow from the simulated attacks and from the steps that were known on `day`. */
export function drawUpPlaybook(rehearsed: readonly Rehearsed[], steps: readonly Step[], day: Day): Playbook {
  const stages = rehearsed.map(({ odds, turns }, state): PlaybookStage => {
    const own = steps.filter((step) => step.stage === STAGES[state] && step.day <= day);
    const counts = countOutcomes(odds, own, day);
    const totals = counts.map(({ moved, stalled, contained }) => sum(moved) + stalled + contained);
    const visits = odds.map(() => 0);
    for (const { move, action } of own) visits[cellOf(MOVES.indexOf(move), action)]++;
    return {
      succeeds: counts.map(({ moved }, cell) => sum(moved) / totals[cell]),
      transitions: counts.map(({ moved, stalled }, cell) =>
        moved.map((count, next) => ({ state: next, chance: (count + (next === state ? stalled : 0)) / totals[cell] })),
      ),
      visits,
      simulatedVisits: turns,
    };
  });
  const rewards = stages.map((stage, state) => rewardsOf(stage, rehearsed[state].stakes));
  return {
    ...solveGame({ discount: DISCOUNT, rewards, transitions: stages.map((stage) => stage.transitions) }),
    stages,
  };
}

/**
 * The Q-tables of one alert: its own stakes this turn, and the typical incident's after that. If the alert is false,
 * the action's cost is all that is lost.
 */
export function tablesFor(playbook: Playbook, state: number, stakes: Stakes, attackChance: number): StageGame {
  const stage = playbook.stages[state];
  const values = playbook.equilibria.map(({ value }) => value);
  const real = lookAhead(rewardsOf(stage, stakes), stage.transitions, values, DISCOUNT);
  const defender = real.defender.map(
    (payoff, at) => attackChance * payoff - (1 - attackChance) * stakes.costs[at % ACTIONS.length],
  );
  return { ...real, defender };
}

/** The attacker gains the harm that it does, so that the advice rests on no guess about what else it wants. */
function rewardsOf({ succeeds, transitions }: PlaybookStage, { prior, losses, drain, costs }: Stakes): StageGame {
  const drains = transitions.map((outcomes) => (drain > 0 ? drain * sum(outcomes.map(({ chance }) => chance)) : 0));
  const attacker: number[] = [];
  const defender: number[] = [];
  for (let at = 0; at < TYPES.length * succeeds.length; at++) {
    const cell = at % succeeds.length;
    const harm = succeeds[cell] * losses[Math.floor(at / ACTIONS.length)] + drains[cell];
    attacker.push(harm);
    defender.push(-harm - costs[at % ACTIONS.length]);
  }
  return { prior, moves: MOVES.length, actions: ACTIONS.length, attacker, defender };
}

/** Adds real steps to the simulated odds. Each weighs as much as the chance that its alert was an attack. */
function countOutcomes(simulated: readonly Odds[], steps: readonly Step[], day: Day): Odds[] {
  const counts = simulated.map(({ moved, stalled, contained }) => ({
    moved: moved.map((chance) => SIMULATION_WEIGHT * chance),
    stalled: SIMULATION_WEIGHT * stalled,
    contained: SIMULATION_WEIGHT * contained,
  }));
  for (const step of steps) {
    const { move, action, next, attackChance } = step;
    const freshness = 0.5 ** ((day - step.day) / HALF_LIFE_DAYS);
    if (next !== 'contained') {
      counts[cellOf(MOVES.indexOf(move), action)].moved[STAGES.indexOf(next)] += freshness * attackChance;
      continue;
    }
    // A move that was stopped leaves no login, and nor does a false alert. So silence is shared out among its causes.
    const cells = MOVES.map((_, row) => cellOf(row, action));
    const silence = sum(cells.map((cell) => simulated[cell].stalled + simulated[cell].contained));
    const weight = (freshness * attackChance) / (attackChance * silence + (1 - attackChance) * cells.length);
    for (const cell of cells) {
      counts[cell].stalled += weight * simulated[cell].stalled;
      counts[cell].contained += weight * simulated[cell].contained;
    }
  }
  return counts;
}

function cellOf(row: number, action: Step['action']): number {
  return row * ACTIONS.length + ACTIONS.indexOf(action);
}
