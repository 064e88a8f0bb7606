import { expect, test } from 'vitest';
import { parseGame } from '../../../shared/defence/game/game-file.ts';
import { reportSolution } from '../../../shared/defence/game/solution-report.ts';

const PENNIES = `{"discount": 0.5, "states": {"s": {"attackerActions": ["l", "r"], "defenderActions": ["x", "y"],
  "types": {"t": {"prior": 1, "attacker": [[0, 2], [2, 0]], "defender": [[0, -2], [-2, 0]]}},
  "next": [[{}, {"s": 1}], [{"s": 1}, {}]]}}}`;

const parse = (text: string) => parseGame(JSON.parse(text), 'game.json');

test('an empty cell ends the game, and so does a state with no "next"', () => {
  const valueIn = (text: string) => reportSolution(parse(text)).states.s.defenderValue;
  expect(valueIn(PENNIES)).toBeCloseTo(-4 / 3, 9);
  expect(valueIn(PENNIES.replace(/,\s+"next".*]]/, ''))).toBeCloseTo(-1, 9);
});

test('__proto__ and constructor are ordinary names', () => {
  const text = PENNIES.replace(/"[stx]"/g, '"__proto__"').replace('"l"', '"constructor"');
  expect(JSON.stringify(reportSolution(parse(text)).states)).toContain(
    '{"__proto__":{"defender":{"__proto__":0.5,"y":0.5},"attacker":{"__proto__":{"constructor":0.5,"r":0.5}}',
  );
});

test.each([
  ['"discount": 0.5', '"discount": 1', 'discount: '],
  ['"prior": 1', '"prior": 0.8', 'states.s.types: the priors add up to 0.8, not 1'],
  ['[[0, 2], [2, 0]]', '[[0, 2], [2]]', 'states.s.types.t.attacker: needs 2 rows'],
  ['[[0, 2], [2, 0]]', '[[0, "2"], [2, 0]]', 'states.s.types.t.attacker.0.1: '],
  ['{"s": 1}]', '{"toString": 1}]', 'states.s.next.0.1: no state is called toString'],
  ['{"s": 1}]', '{"s": 0.5}]', 'states.s.next.0.1: the chances add up to 0.5, not 1'],
  ['"next"', '"nxet"', 'nxet'],
  ['["x", "y"]', '["x", "x"]', 'a name of its own'],
  ['["x", "y"]', JSON.stringify(Array.from({ length: 127 }, (_, at) => `${at}`)), 'at most 128'],
])('a fault is named with its place: %#', (good, bad, message) => {
  expect(() => parse(PENNIES.replace(good, bad))).toThrow(message);
});
