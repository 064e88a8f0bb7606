import { KIND } from '../ingest/kinds.ts';
import { MINUTE_MS } from '../time/days.ts';

/** Kerberos refuses clocks that are further apart than this. */
const SKEW_MS = 5 * MINUTE_MS;

/** One Windows movement opens several sessions at once, and RDP checks the password about 2 seconds before its logon. */
const BURST_MS = 5000;

export const REPEATED = 'same login recorded again';

/**
 * One movement can leave a 4648 at its source, a ticket at a domain controller, several logons at its destination and
 * a row at a sensor, each by its own clock. Given those records, this query keeps the best one of each movement, and
 * fills in its source and acting account from the others. It gives ms, origin, row, user, src, dst, actor and dropped.
 */
export function mergedMovements(records: string, hasWitnesses: boolean): string {
  const witnessed = hasWitnesses ? withWitnesses(records) : `SELECT *, NULL::VARCHAR AS doubt FROM (${records})`;
  const gap = 'ms - lag(ms) OVER (PARTITION BY day, "user", src, dst, kind ORDER BY ms, origin, "row")';
  return `
    SELECT ms, origin, "row", "user", src, dst, actor, CASE
      WHEN src IS NULL THEN 'no source recorded'
      WHEN ${gap} <= if(kind >= ${KIND.session}, ${BURST_MS}, 0) THEN '${REPEATED}'
      ELSE doubt END AS dropped
    FROM (${witnessed})`;
}

function withWitnesses(records: string): string {
  const around = `ORDER BY ms RANGE BETWEEN ${SKEW_MS} PRECEDING AND ${SKEW_MS} FOLLOWING`;
  const soleSource = (filter: string): string =>
    `nullif(min(src) FILTER (${filter}) OVER arrivals, CASE WHEN min(src) FILTER (${filter}) OVER arrivals
      < max(src) FILTER (${filter}) OVER arrivals THEN min(src) FILTER (${filter}) OVER arrivals END)`;
  return `
    WITH hinted AS MATERIALIZED (
      SELECT *, ${soleSource(`kind = ${KIND.attempt}`)} AS tried_from, ${soleSource(`kind > ${KIND.session}`)} AS seen_from,
        bool_or(kind <= ${KIND.overheard}) OVER arrivals AS arrived
      FROM (${records}) WINDOW arrivals AS (PARTITION BY day, "user", dst ${around})),
    unmasked AS (
      SELECT day, src, min(tried_from) AS host FROM hinted WHERE is_address AND kind = ${KIND.session}
      GROUP BY ALL HAVING min(tried_from) = max(tried_from)),
    reporters AS (SELECT DISTINCT day, dst, true AS reports FROM hinted WHERE kind = ${KIND.session}),
    sourced AS (
      SELECT hinted.* REPLACE (coalesce(host, src, tried_from, seen_from) AS src), reports
      FROM hinted LEFT JOIN unmasked USING (day, src) LEFT JOIN reporters USING (day, dst))
    SELECT * REPLACE (coalesce(actor, min(actor) FILTER (kind = ${KIND.attempt}) OVER edge) AS actor), CASE
      WHEN kind > min(kind) OVER edge THEN '${REPEATED}'
      WHEN reports AND NOT arrived THEN 'ticket or attempt that led to no logon' END AS doubt
    FROM sourced WINDOW edge AS (PARTITION BY day, "user", src, dst ${around})`;
}

/** The same for records that each stand for a whole login, where only an exact copy is a repeat. It needs no sort. */
export function withoutCopies(records: string): string {
  const columns = 'ms, origin, "row", "user", src, dst, actor';
  const key = 'hash(ms, "user", src, dst)';
  return `
    WITH suspects AS MATERIALIZED (SELECT ${key} AS key FROM (${records}) GROUP BY ALL HAVING count(*) > 1)
    SELECT ${columns}, NULL AS dropped FROM (${records}) WHERE ${key} NOT IN (FROM suspects)
    UNION ALL
    SELECT ${columns}, CASE WHEN row_number() OVER (PARTITION BY ms, "user", src, dst ORDER BY origin, "row") > 1
      THEN '${REPEATED}' END
    FROM (${records}) WHERE ${key} IN (FROM suspects)`;
}
