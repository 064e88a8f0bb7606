import { formatPercent } from '../../text/phrases.ts';
import { columns } from '../../text/terminal.ts';
import { exploitability } from './exploitability.ts';
import { worstCase } from './game.ts';
import type { NamedGame, StateNames } from './game-file.ts';
import { solveGame } from './solve-game.ts';
import type { Side, Strategies } from './stage-game.ts';

/** The chance of each action or move, by name. */
type Mix = Record<string, number>;

interface NamedStrategies {
  defender: Mix;
  attacker: Record<string, Mix>;
}

interface StateReport extends NamedStrategies {
  defenderValue: number;
  attackerValue: number;
  regret: number;
  /** The defence that guarantees the most whatever the attacker's payoffs are, and what it guarantees. */
  maximin: { defender: Mix; defenderValue: number };
}

export interface SolutionReport {
  converged: boolean;
  residual: number;
  exploitability: Record<Side, number>;
  states: Record<string, StateReport>;
}

/** Solves a game, checks the answer, and puts names to it. */
export function reportSolution(game: NamedGame): SolutionReport {
  const { converged, residual, equilibria } = solveGame(game);
  const safest = solveGame(worstCase(game)).equilibria;
  const states = game.states.map((names, state): [string, StateReport] => {
    const { value, regret } = equilibria[state];
    const maximin = {
      defender: nameStrategies(names, safest[state]).defender,
      defenderValue: safest[state].value.defender,
    };
    const values = { defenderValue: value.defender, attackerValue: value.attacker };
    return [names.name, { ...nameStrategies(names, equilibria[state]), ...values, regret, maximin }];
  });
  return { converged, residual, exploitability: exploitability(game, equilibria), states: Object.fromEntries(states) };
}

export function solutionLines({ states, residual, exploitability: gains }: SolutionReport): string[] {
  const rows = Object.entries(states).flatMap(([name, state]) => [
    [name, 'defender', formatPayoff(state.defenderValue), formatMix(state.defender)],
    ['', 'defender, maximin', formatPayoff(state.maximin.defenderValue), formatMix(state.maximin.defender)],
    ...Object.entries(state.attacker).map(([type, mix]) => ['', `attacker, ${type}`, '', formatMix(mix)]),
  ]);
  return [
    ...columns([['STATE', 'PLAYER', 'PAYOFF', 'STRATEGY'], ...rows], [2]),
    '',
    `Bellman residual ${formatPayoff(residual)}. ${describeGains(gains)}`,
  ];
}

export function nameStrategies({ types, moves, actions }: StateNames, strategies: Strategies): NamedStrategies {
  const mix = (names: string[], chances: number[]): Mix =>
    Object.fromEntries(names.map((name, index) => [name, chances[index]]));
  return {
    defender: mix(actions, strategies.defender),
    attacker: Object.fromEntries(types.map((type, index) => [type, mix(moves, strategies.attacker[index])])),
  };
}

/** "watch 88.0%, block 12.0%", without what is never played. */
export function formatMix(mix: Mix): string {
  return Object.entries(mix)
    .filter(([, chance]) => chance >= 0.0005)
    .map(([name, chance]) => `${name} ${formatPercent(chance)}`)
    .join(', ');
}

export function formatPayoff(payoff: number): string {
  return payoff.toFixed(3).replace(/^-(?=0\.000)/, '');
}

export function describeGains({ attacker, defender }: Record<Side, number>): string {
  return `By changing strategy alone, the attacker could gain ${formatPayoff(attacker)} and the defender ${formatPayoff(defender)}.`;
}
