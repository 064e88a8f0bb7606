import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { literal } from '../../shared/sql/quote.ts';
import { Sql } from '../../shared/sql/sql.ts';
import { hoptrace } from '../support/cli.ts';
import { referencePath } from '../support/reference.ts';
import { scratchFolder } from '../support/scratch.ts';
import { asWindowsEvents } from '../support/windows-events.ts';

const WORLD = referencePath('data/worlds/calm');

async function scoreOf(logs: string) {
  const store = scratchFolder();
  expect(await hoptrace('run', logs, '--inventory', join(WORLD, 'inventory'), '--store', store)).toMatchObject({
    code: 0,
  });
  const { stdout: input } = await hoptrace('alerts', '--store', store, '--format', 'jsonl');
  const scorer = [referencePath('yardstick/score.mjs'), WORLD, '--json'];
  const { foundPercent, falsePerDay } = JSON.parse(execFileSync(process.execPath, scorer, { input }).toString());
  return { foundPercent, falsePerDay };
}

it('finds as much in Windows events that name no source as in the plain table', { timeout: 900_000 }, async () => {
  const events = join(scratchFolder(), 'events.parquet');
  const logins = `read_parquet(${literal(join(WORLD, 'logins/*'))})`;
  const clients = `SELECT host FROM read_csv(${literal(join(WORLD, 'inventory/hosts.csv'))}) WHERE role = 'client'`;
  await Sql.using((sql) => sql.run(`COPY (${asWindowsEvents(logins, clients)}) TO ${literal(events)}`));
  const [plain, windows] = [await scoreOf(join(WORLD, 'logins')), await scoreOf(events)];
  console.log({ plain, windows });
  expect(plain.foundPercent).toBeGreaterThan(50);
  expect(Math.abs(windows.foundPercent - plain.foundPercent)).toBeLessThanOrEqual(5);
  expect(windows.falsePerDay).toBeLessThan(1.1 * plain.falsePerDay + 0.1);
});
