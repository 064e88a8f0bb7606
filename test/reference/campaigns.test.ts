import { expect, it } from 'vitest';
import { scoreOf } from './score-world.ts';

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
