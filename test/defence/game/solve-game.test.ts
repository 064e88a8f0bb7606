import { expect, test } from 'vitest';
import { exploitability } from '../../../shared/defence/game/exploitability.ts';
import { worstCase } from '../../../shared/defence/game/game.ts';
import { solveGame } from '../../../shared/defence/game/solve-game.ts';
import { G7, stage, surely } from '../games.ts';

test('G6: the Big Match', () => {
  const { converged, equilibria } = solveGame({
    discount: 0.9,
    rewards: [stage([1, '1 0; 0 1', '-1 0; 0 -1']), stage([1, '1', '-1']), stage([1, '0', '0'])],
    transitions: [surely(1, 2, 0, 0), surely(1), surely(2)],
  });
  expect(converged).toBe(true);
  expect(equilibria[0].value.attacker).toBeCloseTo(5, 8);
  expect(equilibria[0].attacker[0][0]).toBeCloseTo(1 / 11, 8);
  expect(equilibria[0].defender[0]).toBeCloseTo(1 / 2, 8);
});

test('G7: value iteration does not converge, and says so', () => {
  const { converged, residual, equilibria } = solveGame(G7);
  expect(converged).toBe(false);
  expect(residual).toBeGreaterThan(0.01);
  expect(Math.max(...Object.values(exploitability(G7, equilibria)))).toBeGreaterThan(0.1);
});

test('G7: nothing can be gained against its true equilibrium', () => {
  const gains = exploitability(G7, [
    { attacker: [[1 / 3, 2 / 3]], defender: [1] },
    { attacker: [[1]], defender: [7 / 12, 5 / 12] },
  ]);
  expect(gains).toEqual({ attacker: expect.closeTo(0, 9), defender: expect.closeTo(0, 9) });
});

test("the maximin strategy ignores the attacker's payoffs, which set the equilibrium", () => {
  const game = { discount: 0.5, rewards: [stage([1, '0 1; 1 0', '0 -3; -1 0'])], transitions: [surely(0, 0, 0, 0)] };
  expect(solveGame(game).equilibria[0].defender[0]).toBeCloseTo(1 / 2, 9);
  expect(solveGame(worstCase(game)).equilibria[0]).toMatchObject({
    defender: [expect.closeTo(3 / 4, 9), expect.closeTo(1 / 4, 9)],
    value: { defender: expect.closeTo(-1.5, 9) },
  });
});
