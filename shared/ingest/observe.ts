import { messageOf, UserError } from '../errors.ts';
import type { Sql } from '../sql/sql.ts';
import type { Layout } from './containers/container.ts';
import { openFile } from './containers/open.ts';
import { parquetLayouts } from './containers/parquet.ts';
import { eventsQuery } from './events.ts';
import { Fields } from './fields.ts';
import { recognise } from './formats/recognise.ts';
import type { Tally } from './funnel.ts';
import type { InputFile } from './input-file.ts';
import { DROPPED, isKind, MOVEMENTS, NOISE, REJECTED } from './kinds.ts';
import type { InputSettings } from './settings.ts';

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

interface Source {
  origin: number;
  file: InputFile;
  path: string;
  layout: Layout;
}

export const OBSERVATION_COLUMNS = {
  time: 'TIMESTAMP',
  origin: 'INTEGER',
  row: 'BIGINT',
  rows: 'INTEGER',
  kind: 'VARCHAR',
  user: 'VARCHAR',
  src: 'VARCHAR',
  address: 'VARCHAR',
  dst: 'VARCHAR',
  actor: 'VARCHAR',
  until: 'TIMESTAMP',
} as const;

/** Reads a batch of logs, in any mix of formats, into the table `observations`. */
export async function observe(sql: Sql, files: InputFile[], settings: InputSettings): Promise<Reading[]> {
  const columns = Object.entries(OBSERVATION_COLUMNS).map(([name, type]) => `"${name}" ${type}`);
  await sql.run(`CREATE OR REPLACE TABLE observations (${columns})`);
  const readings: Reading[] = files.map(() => ({ rowsRead: 0, rejected: [], dropped: [] }));
  const isolating = async <T extends { origin: number }>(all: T[], work: (some: T[]) => Promise<void>) => {
    try {
      if (all.length > 0) await work(all);
    } catch (error) {
      if (all.length === 1) {
        const cause = messageOf(error).split('\n')[0];
        readings[all[0].origin].problem = error instanceof UserError ? cause : `${cause}. Copy or export it again.`;
        return;
      }
      await isolating(all.slice(0, all.length >> 1), work);
      await isolating(all.slice(all.length >> 1), work);
    }
  };
  await sql.inFolder(async (folder) => {
    const sources: Source[] = [];
    const parquet: Omit<Source, 'layout'>[] = [];
    for (const [origin, file] of files.entries()) {
      await isolating([{ origin }], async () => {
        const { path, layout } = await openFile(file.path, folder);
        if (layout === 'parquet') parquet.push({ origin, file, path });
        else if (layout !== 'empty') sources.push({ origin, file, path, layout });
      });
    }
    await isolating(parquet, async (some) => {
      const layouts = await parquetLayouts(
        sql,
        some.map(({ path }) => path),
      );
      sources.push(...some.map((source, at) => ({ ...source, layout: layouts[at] })));
    });
    const groups = new Map<string, Source[]>();
    for (const source of sources) {
      const key = JSON.stringify([source.layout.shape, source.layout.columns]);
      if (!groups.get(key)?.push(source)) groups.set(key, [source]);
    }
    for (const group of groups.values()) await isolating(group, (some) => scan(sql, some, settings, readings));
  });
  return readings;
}

async function scan(sql: Sql, sources: Source[], settings: InputSettings, readings: Reading[]): Promise<void> {
  const [{ layout }] = sources;
  const fields = new Fields(layout);
  const format = recognise(fields, settings);
  const event = format.read(fields);
  const rows = await layout.scan({ sql, paths: sources.map(({ path }) => path), wanted: fields.wanted });
  const numbered = layout.numbered ?? false;
  const modifiedMs = sources.map(({ file }) => file.modifiedMs);
  const query = eventsQuery({ rows, numbered, event, clock: settings, modifiedMs });
  if (!numbered) await sql.run(`CREATE OR REPLACE TABLE staged AS ${query}`);
  const events = numbered
    ? `(${query})`
    : `(SELECT staged.*, staged.rowid - first AS file_row_number FROM staged
        JOIN (SELECT file_index, min(rowid) AS first FROM staged GROUP BY ALL) USING (file_index))`;
  const origin = `[${sources.map((source) => source.origin)}][file_index::INTEGER + 1]`;
  await sql.run(`
    CREATE OR REPLACE TABLE summary AS
    SELECT ${origin} AS origin, kind, min(file_row_number) + 1 AS "row", count(*) AS "rows", min(time) AS time, max(time) AS until,
      CASE WHEN kind = 'console' THEN "user" END AS "user", CASE WHEN kind = 'console' THEN dst END AS dst,
      arg_min(written, file_row_number) AS written
    FROM ${events} GROUP BY file_index, kind, 7, 8, epoch_ms(time) // 3600000;
    INSERT INTO observations BY NAME
    SELECT epoch_ms(epoch_ms(time)) AS time, ${origin} AS origin, file_row_number + 1 AS "row", 1 AS "rows", kind, "user", src, address, dst, actor
    FROM ${events} WHERE ${isKind(MOVEMENTS)};
    INSERT INTO observations BY NAME SELECT * EXCLUDE (written) FROM summary WHERE ${isKind(NOISE)}`);
  const tallies = await sql.rows<{ origin: number; kind: string; rows: number; row: number; value: string | null }>(`
    SELECT origin, kind, sum("rows")::DOUBLE AS "rows", min("row")::DOUBLE AS "row", arg_min(coalesce(written, time::VARCHAR), "row") AS value
    FROM summary GROUP BY ALL ORDER BY ALL`);
  for (const source of sources) readings[source.origin].format = `${format.name} (${layout.container})`;
  for (const { origin, kind, rows, row, value } of tallies) {
    const reading = readings[origin];
    reading.rowsRead += rows;
    const example = value ? `row ${row}: ${value.slice(0, 80)}` : `row ${row}`;
    if (kind in REJECTED) reading.rejected.push({ reason: REJECTED[kind as keyof typeof REJECTED], rows, example });
    if (kind in DROPPED) reading.dropped.push({ reason: DROPPED[kind as keyof typeof DROPPED], rows, example });
  }
}
