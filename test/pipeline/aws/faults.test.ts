import { expect, it } from 'vitest';
import { faultScenario } from './faulty-run.ts';

// test/aws/fault-sweep.test.ts kills the run at every write.
it('ends as an undisturbed run does after a kill at the manifests, or at the alerts', async () => {
  const attempt = await faultScenario('night');
  const { outcome, writes } = await attempt();
  expect(outcome.paged).not.toEqual([]);

  for (const prefix of ['manifests/', 'alerts/']) {
    const afterWrite = writes.findIndex((key) => key.startsWith(prefix)) + 1;
    expect(afterWrite).toBeGreaterThan(0);
    expect(await attempt(afterWrite)).toMatchObject({ outcome, repeatedPages: 0 });
  }
});
