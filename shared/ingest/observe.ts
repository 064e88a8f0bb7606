import { messageOf, UserError } from '../errors.ts';
import { groupBy } from '../numbers/lists.ts';
import type { Sql } from '../sql/sql.ts';
import type { Layout } from './containers/container.ts';
import { openFile } from './containers/open.ts';
import { parquetLayouts } from './containers/parquet.ts';
import type { Tally } from './funnel.ts';
import type { InputFile } from './input-file.ts';
import { FIRST_BAD, KIND, LAST_NOISE, REASONS } from './kinds.ts';
import { findDateOrder, planner, type ScanPlan, type Source, scan } from './scan-plan.ts';
import { clockFor, type InputSettings } from './settings.ts';
import { NUMERIC_DATE } from './times.ts';

export type { InputFile } from './input-file.ts';

/** What became of one file. Its rows in `observations` stand for the rest of `rowsRead`. */
export interface Reading {
  format?: string;
  /** Why the file could not be read, and the remedy. None of its rows is kept. */
  problem?: string;
  rowsRead: number;
  rejected: Tally[];
  dropped: Tally[];
}

interface Batch {
  sql: Sql;
  files: InputFile[];
  settings: InputSettings;
  planFor: ReturnType<typeof planner>;
  readings: Reading[];
}

type PlannedSource = Source & { plan: ScanPlan };

/** Unpacked copies are scanned and removed once they add up to this, however well the batch was compressed. */
const MAX_COPIED_BYTES = 2 ** 30;

/**
 * Reads a batch of logs, in any mix of formats, into the view `observations`: time, origin (an index into `files`),
 * row, rows, kind, user, src, address, dst, actor and, for counts of noise, the time `until` which they ran.
 */
export async function observe(sql: Sql, files: InputFile[], settings: InputSettings): Promise<Reading[]> {
  await sql.run(`CREATE OR REPLACE TABLE observed (origin INTEGER, kind UTINYINT, position BIGINT, "rows" INTEGER,
    first_ms BIGINT, last_ms BIGINT, "user" VARCHAR, src VARCHAR, address VARCHAR, dst VARCHAR, actor VARCHAR)`);
  const readings = files.map((): Reading => ({ rowsRead: 0, rejected: [], dropped: [] }));
  const batch = { sql, files, settings, planFor: planner(settings.tables), readings };
  const waiting = [...files.keys()].reverse();
  while (waiting.length > 0) {
    await sql.inFolder(async (folder) => {
      const sources = await openSome(batch, waiting, folder);
      for (const [plan, alike] of groupBy(sources, ({ plan }) => plan)) {
        await isolating(batch, alike, (some) => scan(sql, plan, some));
      }
      await settleDateOrders(batch, sources);
    });
  }
  await sql.run('DROP TABLE IF EXISTS parsed_json');
  await account(batch);
  return readings;
}

/** Takes files from `waiting`, and recognises them. */
async function openSome(batch: Batch, waiting: number[], folder: string): Promise<PlannedSource[]> {
  const opened: (Source & { layout: Layout })[] = [];
  const parquet: Source[] = [];
  for (let copiedBytes = 0; waiting.length > 0 && copiedBytes < MAX_COPIED_BYTES; ) {
    await isolating(batch, [{ origin: waiting.pop() as number }], async ([{ origin }]) => {
      const file = batch.files[origin];
      const { path, bytes, layout } = await openFile(file.path, folder);
      const source = { origin, path, modifiedMs: file.modifiedMs };
      if (path !== file.path) copiedBytes += bytes;
      if (layout === 'parquet') parquet.push(source);
      else if (layout !== 'empty') opened.push({ ...source, layout });
    });
  }
  await isolating(batch, parquet, async (some) => {
    const layouts = await parquetLayouts(
      batch.sql,
      some.map(({ path }) => path),
    );
    for (const [at, source] of some.entries()) opened.push({ ...source, layout: layouts[at] });
  });
  const planned: PlannedSource[] = [];
  for (const source of opened) {
    await isolating(batch, [source], () => {
      const plan = batch.planFor(source.layout, clockFor(batch.files[source.origin].name, batch.settings));
      batch.readings[source.origin].format = plan.format;
      planned.push({ ...source, plan });
    });
  }
  return planned;
}

/** Does the work for all the files at once. If that fails, it halves them until the fault lies with one. */
async function isolating<File extends { origin: number }>(
  batch: Batch,
  all: File[],
  work: (some: File[]) => Promise<void> | void,
): Promise<void> {
  try {
    if (all.length > 0) await work(all);
  } catch (error) {
    if (isOurOwnFailure(error)) throw error;
    if (all.length === 1) {
      batch.readings[all[0].origin].problem = problemFrom(error);
      return;
    }
    await isolating(batch, all.slice(0, all.length >> 1), work);
    await isolating(batch, all.slice(all.length >> 1), work);
  }
}

/** A sound file must not go down in the ledger as a bad one because this machine ran short. */
function isOurOwnFailure(error: unknown): boolean {
  return /^(Out of Memory Error|FATAL Error|ENOSPC|EMFILE|IO Error:.*No space left)/.test(messageOf(error));
}

function problemFrom(error: unknown): string {
  if (error instanceof UserError) return error.message;
  const cause = messageOf(error)
    .split('\n')[0]
    .replace(/^[\w ]+ Error: |\.? *$/g, '');
  return `It cannot be decoded (${cause.slice(0, 300)}). Check that it is whole, and copy or export it again.`;
}

/** Reads again any file whose dates needed an order, now that all of its dates have been seen. */
async function settleDateOrders(batch: Batch, sources: PlannedSource[]): Promise<void> {
  const { sql, planFor } = batch;
  const undecided = sources.filter(({ plan }) => plan.event.time.type === 'VARCHAR' && !plan.clock.dateOrder);
  if (undecided.length === 0) return;
  const dates = `SELECT origin, "user" AS date FROM observed WHERE kind = ${KIND.badTime} AND regexp_matches("user", '${NUMERIC_DATE}')`;
  const origins = new Set(
    (await sql.rows<Source>(`SELECT DISTINCT origin FROM (${dates})`)).map(({ origin }) => origin),
  );
  for (const source of undecided.filter(({ origin }) => origins.has(origin))) {
    await isolating(batch, [source], async ([{ origin, plan }]) => {
      const dateOrder = await findDateOrder(sql, `${dates} AND origin = ${origin}`).finally(() =>
        sql.run(`DELETE FROM observed WHERE origin = ${origin}`),
      );
      await scan(sql, planFor(plan.layout, { ...plan.clock, dateOrder }), [source]);
    });
  }
}

/** Counts each file's rows, and makes the view. */
async function account({ sql, readings }: Batch): Promise<void> {
  const counts = await sql.rows<{
    origin: number;
    kind: number;
    rows: number;
    position: number;
    value: string | null;
  }>(`
    SELECT origin, 0 AS kind, sum("rows")::DOUBLE AS "rows", min(position)::DOUBLE AS position, NULL AS value
    FROM observed GROUP BY origin
    UNION ALL
    SELECT origin, kind, sum("rows"), min(position), arg_min(CASE WHEN kind = ${KIND.badTime} THEN left("user", 60)
      WHEN kind IN (${KIND.tooEarly}, ${KIND.tooLate}) THEN epoch_ms(first_ms)::VARCHAR END, position)
    FROM observed WHERE kind > ${LAST_NOISE} GROUP BY origin, kind
    ORDER BY kind`);
  const rowZero = readings.map(() => 0);
  for (const { origin, kind, rows, position, value } of counts) {
    if (kind === 0) {
      readings[origin].rowsRead = rows;
      rowZero[origin] = position - 1;
      continue;
    }
    const example = `row ${position - rowZero[origin]}${value ? `: ${value}` : ''}`;
    readings[origin][kind >= FIRST_BAD ? 'rejected' : 'dropped'].push({ reason: REASONS[kind], rows, example });
  }
  await sql.run(`
    CREATE OR REPLACE VIEW observations AS
    SELECT epoch_ms(first_ms) AS time, origin, position - ([${rowZero}]::BIGINT[])[origin + 1] AS "row", "rows", kind,
      "user", src, address, dst, actor, CASE WHEN last_ms > first_ms THEN epoch_ms(last_ms) END AS until
    FROM observed WHERE kind <= ${LAST_NOISE}`);
}
