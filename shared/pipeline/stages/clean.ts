import pMap from 'p-map';
import { artefactKind } from '../../cleaning/artefacts.ts';
import { LOOKBACK_DAYS, resolveLogins } from '../../identity/resolve.ts';
import { batches, sum } from '../../numbers/lists.ts';
import { fileList } from '../../sql/quote.ts';
import type { Warehouse } from '../../store/day-table.ts';
import { writeDocument } from '../../store/documents.ts';
import { STORE_CONCURRENCY } from '../../store/store.ts';
import { compareText } from '../../text/phrases.ts';
import { type Day, dayRange, formatDay, sortedDays } from '../../time/days.ts';
import { readHead } from '../head.ts';
import { addressesTable } from '../logins/addresses.ts';
import { partKey, readManifests, type Source } from '../logins/observations.ts';
import { type Run, stagingPrefix } from '../run.ts';
import { givenInventory } from '../saved-settings.ts';
import type { FanOutStage } from '../stage.ts';
import { edgesTable, loginsTable, presenceTable } from '../tables.ts';

const DAYS_PER_ITEM = 120;
const INPUT_ROWS_PER_ITEM = 20_000_000;

/** What became of the newly read rows. `reason` is null for those that were kept. */
export interface Outcome {
  reason: string | null;
  rows: number;
}

/** Turns each changed day's observations into its logins and its login graph. */
export const cleanStage: FanOutStage<Day[]> = {
  name: 'clean',

  async plan({ store }) {
    const manifests = await readManifests(store, (await readHead(store)).backlog.clean);
    const weightOf = (day: Day): number => sum(manifests.get(day)?.map(({ rows }) => rows) ?? []);
    return batches([...manifests.keys()], { maxItems: DAYS_PER_ITEM, maxWeight: INPUT_ROWS_PER_ITEM, weightOf });
  },

  async work(run, days) {
    const { store, sql } = run;
    const outcomes = await withCleaned(run, days, async () => {
      await saveTables(run, days);
      return sql.rows<Outcome>(`
        SELECT dropped AS reason, sum("rows")::DOUBLE AS "rows" FROM cleaned
        WHERE origin IN (SELECT id FROM sources WHERE fresh) GROUP BY ALL`);
    });
    if (outcomes) await writeDocument(store, `${outcomesPrefix(run)}${formatDay(days[0])}.json`, outcomes);
    else for (const table of [loginsTable, edgesTable, presenceTable, addressesTable]) await table.remove(store, days);
  },
};

/**
 * Does `work` while the view `cleaned` accounts for every observation of the days: time, user, src, dst, actor, origin,
 * row, rows and, unless it is kept, why it is `dropped`. Undefined if nothing was observed. Clear the database after.
 */
export async function withCleaned<T>(
  run: Pick<Run, 'store' | 'sql' | 'config'>,
  days: Day[],
  work: () => Promise<T>,
): Promise<T | undefined> {
  const { store, sql, config } = run;
  const context = sortedDays(days.flatMap((day) => dayRange(day - LOOKBACK_DAYS, day)));
  const sources = [...(await readManifests(store, context)).values()].flat();
  if (sources.length === 0) return undefined;
  const inventory = await givenInventory(store);
  return sql.inFolder(async (folder) => {
    await openObservations(run, sources, folder);
    await resolveLogins(sql, { days, inventory, settings: config.identity, unwanted: artefactKind(inventory) });
    await sql.run('ALTER VIEW resolved RENAME TO cleaned');
    return work();
  });
}

export function outcomesPrefix(run: Run): string {
  return `${stagingPrefix(run)}outcomes/`;
}

/** Makes the view `observations`. Origins are numbered by name, so which copy of a repeated login is kept never varies. */
async function openObservations({ store, sql }: Warehouse, sources: readonly Source[], folder: string): Promise<void> {
  const fresh = new Set((await readHead(store)).backlog.batches);
  const keys = [...new Set(sources.map(({ day, batch }) => partKey(day, batch)))];
  const partOf = new Map(keys.map((key, at) => [key, at]));
  const paths = await pMap(keys, (key) => store.localFile(key, folder), { concurrency: STORE_CONCURRENCY });
  const rows = sources
    .toSorted((a, b) => compareText(a.input, b.input) || a.firstMs - b.firstMs)
    .map(({ input, day, batch, origin }, id) => ({
      id,
      input,
      part: partOf.get(partKey(day, batch)),
      origin_in_part: origin,
      fresh: fresh.has(batch),
    }));
  const types = { id: 'INTEGER', input: 'VARCHAR', part: 'UBIGINT', origin_in_part: 'INTEGER', fresh: 'BOOLEAN' };
  await sql.load('sources', types, rows);
  await sql.run(`
    CREATE OR REPLACE VIEW observations AS
    SELECT parts.* REPLACE (id AS origin)
    FROM read_parquet(${fileList(paths)}, hive_partitioning = false) AS parts
    JOIN sources ON part = file_index AND origin_in_part = origin`);
}

async function saveTables(run: Run, days: readonly Day[]): Promise<void> {
  await loginsTable.replace(
    run,
    days,
    `SELECT time::DATE AS day, time, "user", src, dst, actor, input AS origin, "row"
     FROM cleaned JOIN sources ON id = origin WHERE dropped IS NULL`,
  );
  await edgesTable.replace(
    run,
    days,
    'SELECT time::DATE AS day, "user", src, dst, count(*) AS logins FROM cleaned WHERE dropped IS NULL GROUP BY ALL',
  );
  await presenceTable.replace(run, days, 'FROM presence');
  await addressesTable.replace(
    run,
    days,
    `SELECT DATE '1970-01-01' + day AS day, address, host, epoch_ms(first_ms) AS first_seen, epoch_ms(last_ms) AS last_seen
     FROM addresses`,
  );
}
