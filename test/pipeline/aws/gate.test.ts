import { beforeEach, expect, it, vi } from 'vitest';
import { readBrief } from '../../../shared/pipeline/aws/brief.ts';
import { abandonRun, closeRun, openRun } from '../../../shared/pipeline/aws/gate.ts';
import { inboxKeys, noteUploads, readUploads } from '../../../shared/pipeline/aws/uploads.ts';
import { parseConfig } from '../../../shared/pipeline/settings/config.ts';
import { FolderStore } from '../../../shared/store/folder-store.ts';
import { DAY_MS, HOUR_MS } from '../../../shared/time/days.ts';
import { scratchFolder } from '../../support/scratch.ts';

vi.mock('../../../shared/pipeline/aws/executions.ts', async (original) => ({
  ...(await original()),
  isRunning: async () => true,
}));

const deployment = { logs: `${scratchFolder()}/`, config: parseConfig({}), shadow: false };
let store: FolderStore;
let nowMs: number;

const execution = (input: object) => ({ arn: crypto.randomUUID(), startedAt: new Date(nowMs).toISOString(), input });
const upload = (name: string) => noteUploads(store, [name], { nowMs: () => nowMs, intervalMs: HOUR_MS });
const waiting = async () => readUploads(store, await inboxKeys(store));

/** Opens and closes a run, and gives what its stages would have been asked. */
async function requestOf(input: object, changes = {}, meanwhile = async (): Promise<unknown> => 0) {
  const { runId } = (await openRun(store, execution(input), { ...deployment, ...changes }, nowMs)) as { runId: string };
  await meanwhile();
  await closeRun(store, runId, nowMs);
  return (await readBrief(store, runId)).request;
}

beforeEach(async () => {
  [store, nowMs] = [new FolderStore(scratchFolder()), Date.parse('2026-06-20T03:00:00Z')];
  await upload('first');
  expect((await requestOf({ trigger: 'upload' })).scope).toEqual({ dates: {}, uploads: [] });
});

it('reads only the uploads, and keeps one that came during the run for the next', async () => {
  await upload('early');
  const { scope } = await requestOf({ trigger: 'upload' }, {}, () => upload('late'));

  expect(scope).toEqual({ uploads: ['early'] });
  expect(await waiting()).toEqual(['late']);
});

it('lists recent days at night, and everything once a week or when the settings for reading change', async () => {
  const listedFrom = async (changes = {}) => (await requestOf({ trigger: 'nightly' }, changes)).scope?.dates;
  nowMs += 6 * DAY_MS;
  expect(await listedFrom()).toEqual({ from: '2026-06-12' });
  nowMs += DAY_MS;
  expect(await listedFrom()).toEqual({});
  expect(await listedFrom()).toEqual({ from: '2026-06-13' });
  expect(await listedFrom({ firstDay: '2026-01-01' })).toEqual({ from: '2026-01-01' });
});

it('leaves the inbox alone in a backfill, which scores from its first day', async () => {
  await upload('news');
  const dates = { from: '2025-01-01', to: '2025-03-31' };

  expect(await requestOf(dates)).toMatchObject({ scope: { dates }, replayFrom: dates.from, delivery: 'backfill' });
  expect(await waiting()).toEqual(['news']);
});

it('keeps the uploads of a run that failed, and frees the store', async () => {
  await upload('news');
  const failing = execution({ trigger: 'upload' });
  await openRun(store, failing, deployment, nowMs);
  await abandonRun(store, failing, 'out of memory');

  expect((await requestOf({ trigger: 'nightly' })).scope?.uploads).toEqual(['news']);
});

it('waits until it is due, and then ends if another run has read its uploads', async () => {
  const due = execution({ trigger: 'upload', notBefore: '2026-06-20T03:02:00.000Z' });

  expect(await openRun(store, due, deployment, nowMs)).toEqual({ waitSeconds: 120 });
  expect(await openRun(store, due, deployment, nowMs + 120_000)).toEqual({});
});

it('waits ever longer behind a live run, up to an hour', async () => {
  await openRun(store, execution({}), deployment, nowMs);
  const second = execution({});
  const waits = [];
  for (const waitedMs of [0, 600_000, DAY_MS]) waits.push(await openRun(store, second, deployment, nowMs + waitedMs));

  expect(waits).toEqual([{ waitSeconds: 20 }, { waitSeconds: 600 }, { waitSeconds: 3600 }]);
});

it('refuses an input that it does not understand', async () => {
  await expect(openRun(store, execution({ form: '2026-01-01' }), deployment, nowMs)).rejects.toThrow(/form/);
});
