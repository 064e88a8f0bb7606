import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { hoptrace } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';

const DMZ = join(import.meta.dirname, '../../examples/dmz.json');

test('solves the example, with the maximin strategy beside the equilibrium', async () => {
  const { converged, exploitability, states } = JSON.parse(
    (await hoptrace('game', 'solve', DMZ, '--format', 'json')).stdout,
  );
  expect(converged).toBe(true);
  expect(exploitability.attacker + exploitability.defender).toBeLessThan(1e-6);
  expect(Object.keys(states.outside.attacker)).toEqual(['skilled', 'opportunist']);
  expect(states.outside.maximin.defenderValue).toBeLessThan(states.outside.defenderValue);
});

test('learns the example, and plots the strategy and the payoff', async () => {
  const { stdout } = await hoptrace('game', 'learn', DMZ, '--state', 'bastion');
  expect(stdout).toMatch(
    /strategy in bastion.+\* watch {3}o end-sessions.+payoff from bastion.+Converged after 5,000/s,
  );
});

test('G7: solving fails, and says that it did not converge', async () => {
  const file = join(scratchFolder(), 'g7.json');
  const [choices, none] = [['keep', 'send'], ['pass']];
  const only = (attacker: number[][], defender: number[][]) => ({ only: { prior: 1, attacker, defender } });
  const states = {
    one: {
      attackerActions: choices,
      defenderActions: none,
      types: only([[1], [0]], [[0], [3]]),
      next: [[{ one: 1 }], [{ two: 1 }]],
    },
    two: {
      attackerActions: none,
      defenderActions: choices,
      types: only([[3, 0]], [[1, 0]]),
      next: [[{ two: 1 }, { one: 1 }]],
    },
  };
  writeFileSync(file, JSON.stringify({ discount: 0.75, states }));
  const { code, stdout, stderr } = await hoptrace('game', 'solve', file, '--format', 'json');
  expect([code, JSON.parse(stdout).converged]).toEqual([1, false]);
  expect(stderr).toContain('did not converge');
});
