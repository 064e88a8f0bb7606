import { expect, it } from 'vitest';
import { scoreOf } from './score-world.ts';

it.each([
  { world: 'calm', found: 59, falsePerDay: 10.6 },
  { world: 'messy', found: 69, falsePerDay: 21.8 },
])('is level with the Python baseline on $world', async ({ world, ...baseline }) => {
  const score = await scoreOf(world, true, '--detector', 'hopper');
  expect(score.foundPercent).toBeGreaterThanOrEqual(baseline.found - 3);
  expect(score.falsePerDay).toBeLessThanOrEqual(baseline.falsePerDay * 1.05);
});
