import { expect, it } from 'vitest';
import { hoptrace } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { grade, worldPath } from '../support/worlds.ts';

async function scoreOf(world: string, withInventory: boolean) {
  const store = scratchFolder();
  const inventory = withInventory ? ['--inventory', worldPath(world, 'inventory')] : [];
  expect((await hoptrace('run', worldPath(world, 'logins'), '--store', store, ...inventory)).code).toBe(0);
  const score = grade(world, (await hoptrace('alerts', '--store', store, '--format', 'jsonl')).stdout);
  console.log(world, withInventory ? 'with its inventory' : 'with no inventory', JSON.stringify(score));
  return score;
}

it.each(['calm', 'messy'])('finds nine attacks in ten in %s', async (world) => {
  const score = await scoreOf(world, true);
  expect(score.foundPercentAtFalsePerDay[2]).toBeGreaterThanOrEqual(90);
  expect(score.falsePerDay).toBeLessThanOrEqual(4);
  expect(score.alertsPerAttackFound).toBeLessThanOrEqual(2);
});

it.each(['calm', 'messy'])('finds nearly as many in %s with no inventory', async (world) => {
  expect((await scoreOf(world, false)).foundPercentAtFalsePerDay[2]).toBeGreaterThanOrEqual(85);
});

it('finds half of the red team on the LANL graph', async () => {
  expect((await scoreOf('lanl', false)).foundPercentAtFalsePerDay[4]).toBeGreaterThanOrEqual(50);
});

it('stays quiet in a company with no attack', async () => {
  expect((await scoreOf('quiet', true)).falsePerDay).toBeLessThanOrEqual(1);
});
