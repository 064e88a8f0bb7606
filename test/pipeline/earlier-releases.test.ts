import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readAlerts, runPipeline } from '../../shared/index.ts';
import { DAY_MS } from '../../shared/time/days.ts';
import { office, theft } from '../detection/campaigns/office.ts';
import { hoptrace, jsonLines } from '../support/cli.ts';
import { FIRST_DAY } from '../support/days.ts';
import { traffic, writeFlows } from '../support/flows.ts';
import { writeLogins } from '../support/logins.ts';
import { scratchFolder } from '../support/scratch.ts';

// Each folder holds a store that the release wrote, and what it listed. The store has 36 days of a five-person office,
// flows with a hardened model, and a verdict, a response and a suppression.
const RELEASES = join(import.meta.dirname, 'fixtures/releases');

describe.each(readdirSync(RELEASES))('a store that %s wrote', (release) => {
  const listed = (name: string) => jsonLines(readFileSync(join(RELEASES, release, `${name}.jsonl`), 'utf8'));
  const unpack = () => {
    const folder = scratchFolder();
    execFileSync('tar', ['-xzf', join(RELEASES, release, 'store.tar.gz'), '-C', folder]);
    return join(folder, 'store');
  };
  const suppressedIn = async (store: string) =>
    jsonLines((await hoptrace('alerts', '--suppressed', '--format', 'jsonl', '--store', store)).stdout);

  it('lists what it listed then', async () => {
    const store = unpack();
    expect(await readAlerts(store)).toEqual(listed('alerts'));
    expect(await suppressedIn(store)).toEqual(listed('suppressed'));
  });

  it('finds a new P2P host with the flow model that it trained', async () => {
    const [store, logs] = [unpack(), scratchFolder()];
    writeFlows(join(logs, 'flows/night.csv'), traffic(36, 36, [['d', 36]], 2));

    await runPipeline({ logs: [logs], store });

    const p2p = (await readAlerts(store)).filter(({ kind }) => kind === 'p2p');
    expect(p2p.map(({ host }) => host)).toEqual(['c', 'd']);
  });

  it('takes another night without its old logs, and keeps its history, ids, verdicts and suppressions', async () => {
    const [store, logs] = [unpack(), scratchFolder()];
    const night = office(5, 37).filter(({ timeMs }) => timeMs >= (FIRST_DAY + 36) * DAY_MS);
    await writeLogins(logs, { 'night.parquet': [...night, ...theft(36)] });

    const summary = await runPipeline({ logs: [logs], store });

    expect(summary).toMatchObject({ status: 'complete', learnedDays: 37, newAlerts: 1 });
    const before = listed('alerts').map(({ id, hops, review }) => ({ id, hops, ...(review && { review }) }));
    expect(await readAlerts(store)).toMatchObject([...before, { continues: before[0].id }]);
    expect(await suppressedIn(store)).toMatchObject([{ id: listed('suppressed')[0].id }]);
  });
});
