import { existsSync } from 'node:fs';
import { join } from 'node:path';
import pMap from 'p-map';
import { fileList, literal } from '../sql/quote.ts';
import type { Sql } from '../sql/sql.ts';
import { type Day, formatDay, parseDay, sortedDays } from '../time/days.ts';
import { STORE_CONCURRENCY, type Store } from './store.ts';

/** A store, and the database through which its tables are read and written. */
export interface Warehouse {
  store: Store;
  sql: Sql;
}

/** Parquet under `NAME/day=YYYY-MM-DD/NAME.parquet`: one file a day, so any reader sees a whole day or none of it. */
export class DayTable {
  readonly name: string;

  constructor(name: string) {
    this.name = name;
  }

  key(day: Day): string {
    return `${this.name}/day=${formatDay(day)}/${this.name}.parquet`;
  }

  /** The stored days, oldest first. */
  async days(store: Store): Promise<Day[]> {
    const dates = (await store.list(`${this.name}/`)).flatMap(({ key }) => /day=([\d-]+)\//.exec(key)?.[1] ?? []);
    return sortedDays(dates.map(parseDay));
  }

  /** Replaces `days` with the query's rows, which have a `day` column of type DATE. A day with no rows is removed. */
  async replace({ store, sql }: Warehouse, days: readonly Day[], query: string): Promise<void> {
    await sql.inFolder(async (folder) => {
      const fileOf = await writeByDay(sql, query, folder);
      const save = async (day: Day): Promise<unknown> =>
        existsSync(fileOf(day)) ? store.write(this.key(day), { file: fileOf(day) }) : store.remove(this.key(day));
      await pMap(days, save, { concurrency: STORE_CONCURRENCY });
    });
  }

  /** Gives `work` a relation over those of `days` that are stored, with a `day` column. Undefined if none is. */
  async scan<T>(
    { store, sql }: Warehouse,
    days: readonly Day[],
    work: (relation: string) => Promise<T>,
  ): Promise<T | undefined> {
    return sql.inFolder(async (folder) => {
      const fetch = async (day: Day): Promise<{ day: Day; path: string }[]> =>
        (await store.stat(this.key(day))) ? [{ day, path: await store.localFile(this.key(day), folder) }] : [];
      const files = (await pMap(days, fetch, { concurrency: STORE_CONCURRENCY })).flat();
      if (files.length === 0) return undefined;
      const dates = `[${files.map(({ day }) => literal(formatDay(day))).join(', ')}]::DATE[]`;
      const paths = fileList(files.map(({ path }) => path));
      return work(
        `(SELECT (${dates})[file_index::INTEGER + 1] AS day, * FROM read_parquet(${paths}, hive_partitioning = false))`,
      );
    });
  }
}

/** Writes a query's rows to one local Parquet file for each value of its `day` column, and says where each would be. */
export async function writeByDay(sql: Sql, query: string, folder: string): Promise<(day: Day) => string> {
  // DuckDB starts a second file for a day once it has had to close the first.
  await sql.run(`
    SET partitioned_write_max_open_files = 100000;
    COPY (${query}) TO ${literal(join(folder, 'days'))} (FORMAT parquet, PARTITION_BY (day), FILENAME_PATTERN 'part')`);
  return (day) => join(folder, 'days', `day=${formatDay(day)}`, 'part0.parquet');
}
