import { isKind, MOVEMENTS, NOISE } from '../ingest/kinds.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Sql } from '../sql/sql.ts';
import type { Day } from '../time/days.ts';
import type { IdentitySettings } from './settings.ts';

/** How long an address is taken to stay with the host that was last seen at it: enough for a weekend. */
export const LOOKBACK_DAYS = 3;

export interface ResolveRequest {
  days: Day[];
  inventory: Inventory;
  settings: IdentitySettings;
}

/** Turns `observations` into the tables `resolved` and `presence`. */
export async function resolveLogins(sql: Sql, { days }: ResolveRequest): Promise<void> {
  const wanted = `epoch_ms(time) // 86400000 IN (SELECT unnest([${days}]::INTEGER[]))`;
  const reasons = Object.entries(NOISE).map(([kind, reason]) => `WHEN '${kind}' THEN '${reason}'`);
  await sql.run(`
    CREATE OR REPLACE TABLE resolved AS
    SELECT time, lower("user") AS "user", lower(src) AS src, lower(dst) AS dst, actor, origin, "row", "rows",
      CASE kind ${reasons.join(' ')} END AS dropped
    FROM observations WHERE ${wanted};
    UPDATE resolved SET dropped = 'same login recorded again' WHERE rowid IN (
      SELECT rowid FROM resolved WHERE dropped IS NULL AND hash(time, "user", src, dst) IN (
        SELECT hash(time, "user", src, dst) FROM resolved WHERE dropped IS NULL GROUP BY ALL HAVING count(*) > 1)
      QUALIFY row_number() OVER (PARTITION BY time, "user", src, dst ORDER BY origin, "row") > 1);
    CREATE OR REPLACE TABLE presence AS
    SELECT DISTINCT time::DATE AS day, lower("user") AS "user", lower(dst) AS host, true AS at_console
    FROM observations WHERE ${wanted} AND kind = 'console' AND NOT ${isKind(MOVEMENTS)}`);
}
