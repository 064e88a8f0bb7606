import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { solveStage } from '../../shared/defence/game/equilibrium.ts';
import type { StageGame } from '../../shared/defence/game/stage-game.ts';
import { Random } from '../../shared/numbers/random.ts';
import { randomStage } from '../defence/games.ts';
import { scratchFolder } from '../support/scratch.ts';

const file = join(scratchFolder(), 'game.txt');
/** A multiple of every denominator that the random priors have. */
const WHOLE = 2520;

/** Every extreme equilibrium's defence, with the attacker's payoff. lrsnash gets one row for each map of types to moves. */
function lrsnash({ prior, moves, actions, attacker, defender }: StageGame) {
  const matrix = (payoffs: readonly number[]) =>
    Array.from({ length: moves ** prior.length }, (_, plan) =>
      Array.from({ length: actions }, (_, action) => {
        const cell = (type: number) => (type * moves + (Math.floor(plan / moves ** type) % moves)) * actions + action;
        return prior.reduce((total, chance, type) => total + Math.round(chance * WHOLE) * payoffs[cell(type)], 0);
      }).join(' '),
    ).join('\n');
  writeFileSync(file, `${moves ** prior.length} ${actions}\n\n${matrix(attacker)}\n\n${matrix(defender)}\n`);
  const fraction = (text: string) =>
    text
      .split('/')
      .map(Number)
      .reduce((top, bottom) => top / bottom);
  return execFileSync('lrsnash', [file], { encoding: 'utf8', stdio: 'pipe' })
    .split('\n')
    .filter((line) => line.startsWith('2 '))
    .map((line) => line.trim().split(/\s+/).slice(1).map(fraction))
    .map((numbers) => [...numbers.slice(0, -1), numbers[actions] / WHOLE]);
}

test('on 300 random games, the answer is among the equilibria that lrsnash lists', () => {
  const random = new Random(3);
  for (let round = 0; round < 300; round++) {
    const shape = randomStage(random, 3, true);
    // Every other game is degenerate.
    const spread = (payoffs: readonly number[]) => payoffs.map((payoff) => (round % 2 ? payoff : random.below(1000)));
    const game = { ...shape, attacker: spread(shape.attacker), defender: spread(shape.defender) };
    // A type that never occurs is invisible to lrsnash, but still has a best reply here.
    if (game.prior.includes(0)) round--;
    else {
      const { defender, value } = solveStage(game);
      expect(lrsnash(game)).toContainEqual([...defender, value.attacker].map((each) => expect.closeTo(each, 8)));
    }
  }
});
