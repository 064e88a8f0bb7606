import { expect, it, vi } from 'vitest';
import { faultScenario, RECOVERIES } from '../pipeline/aws/faulty-run.ts';

vi.setConfig({ testTimeout: 3_600_000 });

async function sweep(attempt: Awaited<ReturnType<typeof faultScenario>>, isChosen: (key: string) => boolean) {
  const { outcome, writes } = await attempt();
  expect(outcome.paged).not.toEqual([]);
  const chosen = [...writes.entries()].filter(([, key]) => isChosen(key));
  for (const [at, key] of chosen) {
    for (const recovery of RECOVERIES) {
      const disturbed = await attempt({ afterWrite: at + 1, recovery });
      expect.soft(disturbed.outcome, `killed after write ${at + 1}, ${key}; ${recovery}`).toEqual(outcome);
      expect(disturbed.repeatedPages).toBe(0);
    }
  }
  console.log(`Killed the run after ${chosen.length} of its ${writes.length} writes, and recovered in two ways.`);
}

it.each(['night', 'flows'] as const)(
  'ends with the same tables and pages, whichever write is its last: %s',
  async (kind) => {
    await sweep(await faultScenario(kind), () => true);
  },
);

it('does so in a first run too, killed at the first write under each prefix', async () => {
  const seen = new Set<string>();
  await sweep(await faultScenario('first run'), (key) => seen.size < seen.add(key.split('/')[0]).size);
});
