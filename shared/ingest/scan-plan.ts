import { UserError } from '../errors.ts';
import type { Sql } from '../sql/sql.ts';
import type { Column, Layout } from './containers/container.ts';
import { observationsQuery } from './events.ts';
import { Fields } from './fields.ts';
import type { EventSql } from './formats/format.ts';
import { recognise } from './formats/recognise.ts';
import type { ClockSettings, LoginColumns } from './settings.ts';
import { NUMERIC_DATE } from './times.ts';

/** How to turn files of one layout and format into observations. */
export interface ScanPlan {
  format: string;
  layout: Layout;
  wanted: Column[];
  event: EventSql;
  clock: ClockSettings;
}

/** A file that is ready to scan, and its place in the batch. */
export interface Source {
  origin: number;
  path: string;
  modifiedMs: number;
}

/** Makes plans, and gives the very same plan for all files that one query can read. */
export function planner(tables: LoginColumns[]): (layout: Layout, clock: ClockSettings) => ScanPlan {
  const byLayout = new Map<string, ScanPlan>();
  const byQuery = new Map<string, ScanPlan>();
  return (layout, clock) => {
    const layoutKey = JSON.stringify([layout, clock]);
    const known = byLayout.get(layoutKey);
    if (known) return known;
    const fields = new Fields(layout);
    const format = recognise(fields, tables);
    const event = format.read(fields, clock);
    const { wanted } = fields;
    const queryKey = JSON.stringify([layout.container, layout.shape, wanted, event, clock]);
    const plan = byQuery.get(queryKey) ?? {
      format: `${format.name} (${layout.container})`,
      layout,
      wanted,
      event,
      clock,
    };
    byQuery.set(queryKey, plan);
    byLayout.set(layoutKey, plan);
    return plan;
  };
}

/** Adds the files' rows to the table `observed`: all of them, or none if it throws. */
export function scan(sql: Sql, plan: ScanPlan, sources: Source[]): Promise<void> {
  return sql.inFolder(async (folder) => {
    const rows = await plan.layout.scan({ sql, folder, paths: sources.map(({ path }) => path), wanted: plan.wanted });
    const query = observationsQuery({ ...plan, rows, modifiedMs: sources.map(({ modifiedMs }) => modifiedMs) });
    await sql.run(`INSERT INTO observed BY NAME
      SELECT [${sources.map(({ origin }) => origin)}][file_index + 1] AS origin, * EXCLUDE (file_index) FROM (${query})`);
  });
}

/** Whether dates such as 01/02/2026 put the day first, as shown by any that can be read only one way. */
export async function findDateOrder(sql: Sql, dates: string): Promise<ClockSettings['dateOrder']> {
  const part = (group: number): string => `TRY_CAST(regexp_extract(date, '${NUMERIC_DATE}', ${group}) AS INTEGER)`;
  const [{ first, second, example }] = await sql.rows<{ first: number; second: number; example: string | null }>(`
    SELECT max(${part(1)}) AS first, max(${part(2)}) AS second, min(date) FILTER (${part(1)} <> ${part(2)}) AS example
    FROM (${dates})`);
  if (first > 12 !== second > 12 || !example) return first > 12 ? 'day-first' : 'month-first';
  throw new UserError(
    `Its dates, such as ${example.slice(0, 40)}, may put the day or the month first. ` +
      'Set input.dateOrder in the configuration to day-first or month-first.',
  );
}
