import pMap from 'p-map';
import { expect, it, vi } from 'vitest';
import { faultScenario } from '../pipeline/aws/faulty-run.ts';

vi.setConfig({ testTimeout: 3_600_000 });

async function sweep(kind: Parameters<typeof faultScenario>[0], isChosen: (key: string) => boolean) {
  const attempt = await faultScenario(kind);
  const { outcome, writes } = await attempt();
  const chosen = [...writes.entries()].filter(([, key]) => isChosen(key));
  const check = async ([at, key]: [number, string]) =>
    expect.soft(await attempt(at + 1), `killed after ${key}`).toMatchObject({ outcome, repeatedPages: 0 });
  await pMap(chosen, check, { concurrency: 6 });
  console.log(`${kind}: killed after ${chosen.length} of ${writes.length} writes.`);
  return { attempt, outcome };
}

it.each(['night', 'flows'] as const)(
  'ends with the same tables and pages after a kill at any write: %s',
  async (kind) => {
    const { attempt, outcome } = await sweep(kind, () => true);

    expect(outcome.paged).not.toEqual([]);
    expect(await attempt('stutter')).toMatchObject({ outcome, repeatedPages: 0 });
  },
);

it('does so in a first run too, killed at the first write under each prefix', async () => {
  const seen = new Set<string>();
  await sweep('first run', (key) => seen.size < seen.add(key.split('/')[0]).size);
  expect(seen).toContain('alerts');
});
