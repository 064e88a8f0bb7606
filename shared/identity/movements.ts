import { KIND, LAST_MOVEMENT } from '../ingest/kinds.ts';
import type { Sql } from '../sql/sql.ts';
import { MINUTE_MS } from '../time/days.ts';

/** Kerberos refuses clocks that are further apart than this. */
const SKEW_MS = 5 * MINUTE_MS;

/** One Windows movement opens several sessions at once, and RDP checks the password about 2 seconds before its logon. */
const BURST_MS = 5000;

const RECORDS = `named WHERE kind <= ${LAST_MOVEMENT}`;

/**
 * One movement can leave a 4648 at its source, a ticket at a domain controller, several logons at its destination and
 * a row at a sensor, each by its own clock. This makes the table `movements` from the records in `named`. The best
 * record of each movement keeps its kind, and takes its source and acting account from the others if it lacks them.
 */
export async function mergeMovements(sql: Sql, hasWitnesses: boolean): Promise<void> {
  const gap = 'ms - lag(ms) OVER (PARTITION BY day, "user", src, dst, kind ORDER BY ms, origin, "row")';
  await sql.run(`
    CREATE TABLE movements AS
    SELECT ms, origin, "row", 1 AS "rows", "user", src, dst, actor, CASE
      WHEN src IS NULL THEN ${KIND.sourceUnknown}
      WHEN ${gap} <= if(kind >= ${KIND.session}, ${BURST_MS}, 0) THEN ${KIND.repeated}
      ELSE coalesce(doubt, kind) END AS kind
    FROM (${hasWitnesses ? withWitnesses() : `SELECT *, NULL AS doubt FROM ${RECORDS}`})`);
}

function withWitnesses(): string {
  const around = `ORDER BY ms RANGE BETWEEN ${SKEW_MS} PRECEDING AND ${SKEW_MS} FOLLOWING`;
  const soleSource = (filter: string): string =>
    `nullif(min(src) FILTER (${filter}) OVER arrivals, CASE WHEN min(src) FILTER (${filter}) OVER arrivals
      < max(src) FILTER (${filter}) OVER arrivals THEN min(src) FILTER (${filter}) OVER arrivals END)`;
  return `
    WITH hinted AS MATERIALIZED (
      SELECT *, ${soleSource(`kind = ${KIND.attempt}`)} AS tried_from, ${soleSource(`kind > ${KIND.session}`)} AS seen_from,
        bool_or(kind <= ${KIND.overheard}) OVER arrivals AS arrived
      FROM ${RECORDS} WINDOW arrivals AS (PARTITION BY day, "user", dst ${around})),
    unmasked AS (
      SELECT day, src, min(tried_from) AS host FROM hinted WHERE is_address AND kind = ${KIND.session}
      GROUP BY ALL HAVING min(tried_from) = max(tried_from)),
    reporters AS (SELECT DISTINCT day, dst, true AS reports FROM hinted WHERE kind = ${KIND.session}),
    sourced AS (
      SELECT hinted.* REPLACE (coalesce(host, src, tried_from, seen_from) AS src), reports
      FROM hinted LEFT JOIN unmasked USING (day, src) LEFT JOIN reporters USING (day, dst))
    SELECT * REPLACE (coalesce(actor, min(actor) FILTER (kind = ${KIND.attempt}) OVER edge) AS actor), CASE
      WHEN kind > min(kind) OVER edge THEN ${KIND.repeated}
      WHEN reports AND NOT arrived THEN ${KIND.unconfirmed} END AS doubt
    FROM sourced WINDOW edge AS (PARTITION BY day, "user", src, dst ${around})`;
}

/** Where each record stands for a whole login, only an exact copy is a repeat. Only records whose hashes match are sorted. */
export async function markCopies(sql: Sql): Promise<void> {
  const key = 'hash(ms, "user", src, dst)';
  await sql.run(`
    UPDATE named SET kind = ${KIND.repeated} WHERE rowid IN (
      SELECT rowid FROM ${RECORDS} AND ms IN (
        SELECT min(ms) FROM ${RECORDS} GROUP BY ${key} HAVING count(*) > 1)
      QUALIFY row_number() OVER (PARTITION BY ms, "user", src, dst ORDER BY origin, "row") > 1)`);
}
