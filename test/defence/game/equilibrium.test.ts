import { describe, expect, test, vi } from 'vitest';
import { solveStage } from '../../../shared/defence/game/equilibrium.ts';
import { ExactTableau } from '../../../shared/defence/game/tableau.ts';
import { Random } from '../../../shared/numbers/random.ts';
import { randomStage, regretOf, stage } from '../games.ts';

const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 10));

describe('textbook games', () => {
  test("G1: one of the three equilibria of von Stengel's game", () => {
    const { attacker, defender, value } = solveStage(stage([1, '3 3; 2 5; 0 6', '3 2; 2 6; 3 1']));
    expect([...attacker[0], ...defender, value.attacker, value.defender]).toBeOneOf([
      near(1, 0, 0, 1, 0, 3, 3),
      near(4 / 5, 1 / 5, 0, 2 / 3, 1 / 3, 3, 14 / 5),
      near(0, 1 / 3, 2 / 3, 1 / 3, 2 / 3, 4, 8 / 3),
    ]);
  });

  test('G2: its degenerate twin', () => {
    const game = stage([1, '3 3; 2 5; 0 6', '3 3; 2 6; 3 1']);
    expect(regretOf(game, solveStage(game))).toBeLessThan(1e-12);
  });

  test("G3: Myerson's card game", () => {
    const found = solveStage(stage([0.5, '2 1; 1 1', '-2 -1; -1 -1'], [0.5, '-2 1; -1 -1', '2 -1; 1 1']));
    expect(found).toMatchObject({ attacker: [near(1, 0), near(1 / 3, 2 / 3)], defender: near(2 / 3, 1 / 3) });
    expect(found.value.attacker).toBeCloseTo(1 / 3, 10);
  });

  test.each([
    [0.5, 1, -0.5],
    [0.34, 1, -0.66],
    [0.33, 0, -0.66],
    [0.25, 0, -0.5],
  ])("G4: the sheriff's dilemma at a prior of %d", (prior, shoots, value) => {
    const found = solveStage(stage([prior, '0 2; -2 -1', '0 -2; -1 1'], [1 - prior, '-3 -1; -2 0', '-1 -2; -1 0']));
    expect(found).toMatchObject({ attacker: [near(1, 0), near(0, 1)], defender: near(shoots, 1 - shoots) });
    expect(found.value.defender).toBeCloseTo(value, 10);
  });

  test("G5: one of the three equilibria of Fudenberg and Tirole's entry game", () => {
    const found = solveStage(stage([0.25, '0 2; 2 3', '-1 0; 1 0'], [0.75, '1.5 3.5; 2 3', '-1 0; 1 0']));
    expect([...found.attacker.flat(), ...found.defender]).toBeOneOf([
      near(0, 1, 0, 1, 1, 0),
      near(0, 1, 1, 0, 0, 1),
      near(0, 1, 2 / 3, 1 / 3, 0.5, 0.5),
    ]);
  });
});

test('regret is under 1e-9 on 10,000 random games, most of them degenerate', () => {
  const random = new Random(1);
  const regrets = Array.from({ length: 10_000 }, () => {
    const game = randomStage(random, 6);
    return regretOf(game, solveStage(game));
  });
  expect(Math.max(...regrets)).toBeLessThan(1e-9);
});

test('near ties, which defeat floating point, are solved in exact arithmetic', () => {
  const random = new Random(2);
  const exactPivots = vi.spyOn(ExactTableau.prototype, 'pivot');
  const regrets = Array.from({ length: 1000 }, () => {
    const tied = randomStage(random, 5, true);
    const nudged = (payoffs: readonly number[]) => payoffs.map((payoff) => payoff + 1e-9 * random.below(3));
    const game = { ...tied, attacker: nudged(tied.attacker), defender: nudged(tied.defender) };
    return regretOf(game, solveStage(game));
  });
  expect(Math.max(...regrets)).toBeLessThan(1e-10);
  expect(exactPivots).toHaveBeenCalled();
});

test('games with many types are solved without cycling', () => {
  const random = new Random(3);
  const payoffs = () => Array.from({ length: 16 * 7 * 7 }, () => random.between(-10, 10));
  for (let round = 0; round < 10; round++) {
    const game = { prior: new Array(16).fill(1 / 16), moves: 7, actions: 7, attacker: payoffs(), defender: payoffs() };
    expect(regretOf(game, solveStage(game))).toBeLessThan(1e-9);
  }
});

test('keeps to the previous equilibrium while it still is one', () => {
  const coordination = stage([1, '1 0; 0 1', '1 0; 0 1']);
  const onlyFirst = stage([1, '1 1; 0 0', '1 0; 1 0']);
  const onlySecond = stage([1, '0 0; 1 1', '0 1; 0 1']);
  expect(solveStage(coordination, solveStage(onlyFirst)).defender).toEqual([1, 0]);
  expect(solveStage(coordination, solveStage(onlySecond)).defender).toEqual([0, 1]);
  expect(solveStage(onlyFirst, solveStage(onlySecond)).defender).toEqual([1, 0]);
});
