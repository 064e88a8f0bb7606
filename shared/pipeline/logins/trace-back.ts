import type { Finding } from '../../alerts/finding.ts';
import type { Login } from '../../paths/login.ts';
import type { Warehouse } from '../../store/day-table.ts';
import { type Day, parseDay, sortedDays } from '../../time/days.ts';
import { loginsTable } from '../tables.ts';

const EDGE_TYPES = { user: 'VARCHAR', src: 'VARCHAR', dst: 'VARCHAR' };

/** Fills in the input file and row behind each hop. */
export async function addOrigins(warehouse: Warehouse, findings: readonly Finding[]): Promise<void> {
  const hops = findings.flatMap((finding) => finding.hops);
  const wanted = hops.map(({ time, user, src, dst }, hop) => ({ hop, time, user, src, dst }));
  const origins = await loginsTable.scan(
    warehouse,
    sortedDays(hops.map(({ time }) => parseDay(time))),
    async (logins) => {
      await warehouse.sql.load('hops', { hop: 'INTEGER', time: 'TIMESTAMP', ...EDGE_TYPES }, wanted);
      return warehouse.sql.rows<{ hop: number; origin: string; row: number }>(
        `SELECT hop, origin, "row"::DOUBLE AS "row" FROM ${logins} JOIN hops USING (time, "user", src, dst)`,
      );
    },
  );
  for (const { hop, origin, row } of origins ?? []) Object.assign(hops[hop], { origin, row });
}

export interface DailyEdge extends Omit<Login, 'timeMs'> {
  day: Day;
}

export interface InputRows {
  day: Day;
  input: string;
  rows: number;
}

/** How many logins on these edges came from each input. */
export async function countByInput(warehouse: Warehouse, edges: readonly DailyEdge[]): Promise<InputRows[]> {
  const counts = await loginsTable.scan(warehouse, sortedDays(edges.map(({ day }) => day)), async (logins) => {
    await warehouse.sql.load('daily_edges', { day: 'INTEGER', ...EDGE_TYPES }, edges);
    return warehouse.sql.rows<InputRows>(`
      SELECT day::INTEGER AS day, origin AS input, count(*)::DOUBLE AS "rows"
      FROM (SELECT * REPLACE (day - DATE '1970-01-01' AS day) FROM ${logins}) JOIN daily_edges USING (day, "user", src, dst)
      GROUP BY ALL`);
  });
  return counts ?? [];
}
