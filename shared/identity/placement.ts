import { KIND, LAST_MOVEMENT } from '../ingest/kinds.ts';
import type { Inventory } from '../inventory/inventory.ts';
import { listLiteral } from '../sql/quote.ts';
import type { Sql } from '../sql/sql.ts';
import { DAY_MS, HOUR_MS } from '../time/days.ts';

/** How long an address is taken to stay with the host that was last seen at it: enough for a weekend. */
export const LOOKBACK_DAYS = 3;

/** A running Windows machine authenticates at least this often, to refresh its policy. */
const QUIET_MS = 2 * HOUR_MS;

/**
 * Gives a query like `spelled`, for the wanted days, in which each address has become the name of the host that held
 * it at the time. Where that is not known, `src` or `dst` is NULL and the address remains.
 */
export async function placeAddresses(sql: Sql, inventory: Inventory, isWanted: string): Promise<string> {
  await sql.load(
    'leases',
    { address: 'VARCHAR', host: 'VARCHAR', startMs: 'BIGINT', endMs: 'BIGINT' },
    inventory.leases,
  );
  await sql.run('CREATE OR REPLACE TABLE sighted AS FROM spelled');
  await findStays(sql, inventory);
  await sql.run(`
    CREATE OR REPLACE TABLE placed AS
    WITH asked AS (
      SELECT rowid AS id, false AS is_dst, day, ms, "user", address FROM sighted
      WHERE ${isWanted} AND address IS NOT NULL AND (kind <= ${LAST_MOVEMENT} OR kind = ${KIND.ticketForNoHost})
      UNION ALL
      SELECT rowid, true, day, ms, NULL, dst_address FROM sighted WHERE ${isWanted} AND dst_address IS NOT NULL),
    ${choosingHosts(inventory.leases.length > 0)}`);
  return `
    SELECT o.* REPLACE (coalesce(s.host, o.src) AS src, coalesce(d.host, o.dst) AS dst)
    FROM sighted o
    LEFT JOIN (FROM placed WHERE NOT is_dst) s ON s.id = o.rowid
    LEFT JOIN (FROM placed WHERE is_dst) d ON d.id = o.rowid
    WHERE ${isWanted}`;
}

/**
 * A stay is a stretch of one day in which one host was seen at an address. A machine's account shows it best, but a
 * managed service account looks the same and is no host, and a client may claim any name. So evidence is set aside if
 * it falls within the time that better evidence gives the address to someone else.
 */
async function findStays(sql: Sql, { hosts, accounts }: Inventory): Promise<void> {
  const serviceNames = accounts
    .map(({ account }) => account.replace(/\$$/, ''))
    .filter((name, at) => name !== accounts[at].account);
  await sql.run(`
    CREATE OR REPLACE TABLE stays AS
    WITH known AS (SELECT DISTINCT day, dst AS host FROM sighted WHERE kind <> ${KIND.ticket}),
    hours AS (
      SELECT day, address, src AS host, min(ms) AS first_ms, max(coalesce(until_ms, ms)) AS last_ms,
        bool_or(kind = ${KIND.machine}) AS by_machine
      FROM sighted WHERE address IS NOT NULL AND src IS NOT NULL GROUP BY day, address, src, ms // ${HOUR_MS}),
    claims AS (
      SELECT day, address, host, min(first_ms) AS first_ms, max(last_ms) AS last_ms,
        2 * bool_or(by_machine)::INTEGER + (host IN (SELECT unnest(${listLiteral(hosts.map(({ host }) => host))}))
          OR EXISTS (FROM known WHERE known.day = hours.day AND known.host = hours.host))::INTEGER AS weight
      FROM hours WHERE host NOT IN (SELECT unnest(${listLiteral(serviceNames)})) GROUP BY day, address, host),
    believed AS (
      FROM claims WINDOW earlier AS (PARTITION BY day, address ORDER BY first_ms RANGE BETWEEN UNBOUNDED PRECEDING AND ${QUIET_MS} FOLLOWING)
      QUALIFY NOT coalesce(CASE weight ${[0, 1, 2].map((weight) => `WHEN ${weight} THEN max(last_ms) FILTER (weight > ${weight}) OVER earlier`).join(' ')} END + ${QUIET_MS} >= last_ms, false)),
    numbered AS (
      SELECT *, row_number() OVER (PARTITION BY day, address ORDER BY first_ms, host)
        - row_number() OVER (PARTITION BY day, address, host ORDER BY first_ms) AS run
      FROM hours SEMI JOIN believed USING (day, address, host))
    SELECT day, address, host, min(first_ms) AS first_ms, max(last_ms) AS last_ms FROM numbered GROUP BY day, address, host, run`);
}

/**
 * A lease settles it. Otherwise the address belongs to the host seen at it before, or the one seen next that day.
 * Between two different hosts the choice goes to the one that was not elsewhere, then the one that this user is known
 * to use, then the nearer in time.
 */
function choosingHosts(hasLeases: boolean): string {
  const leased = hasLeases
    ? `SELECT asked.*, CASE WHEN endMs IS NULL OR ms < endMs THEN host END AS tenant FROM asked
        ASOF LEFT JOIN (SELECT DISTINCT ON (address, startMs) * FROM leases ORDER BY host) l
        ON l.address = asked.address AND ms >= startMs`
    : 'SELECT *, NULL::VARCHAR AS tenant FROM asked';
  const uses = (host: string): string => `EXISTS (FROM habits h WHERE h."user" = c."user" AND h.host = c.${host}
    AND (h.day = c.day OR h.at_console AND h.day BETWEEN c.day - ${LOOKBACK_DAYS} AND c.day))`;
  return `
    moves AS (
      SELECT *, lead(first_ms) OVER by_host AS next_seen_ms, lead(address) OVER by_host AS next_address,
        lag(last_ms) OVER by_host AS last_seen_ms, lag(address) OVER by_host AS last_address
      FROM stays WINDOW by_host AS (PARTITION BY host, contains(address, ':') ORDER BY first_ms, address)),
    gaps AS (
      SELECT address, first_ms AS from_ms, host AS before, last_ms AS left_ms,
        CASE WHEN next_address <> address AND next_seen_ms > last_ms THEN next_seen_ms END AS elsewhere_ms,
        lead(host) OVER by_address AS after, lead(first_ms) OVER by_address AS arrived_ms,
        lead(CASE WHEN last_address <> address AND last_seen_ms < first_ms THEN last_seen_ms END) OVER by_address AS away_ms
      FROM (FROM moves UNION ALL BY NAME SELECT DISTINCT address, 0 AS first_ms FROM moves)
      WINDOW by_address AS (PARTITION BY address ORDER BY first_ms, host)),
    candidates AS (
      SELECT id, is_dst, day, ms, "user", tenant, left_ms, arrived_ms,
        CASE WHEN left_ms // ${DAY_MS} >= day - ${LOOKBACK_DAYS}
          AND NOT coalesce(elsewhere_ms <= ms AND left_ms + ${QUIET_MS} < ms, false) THEN before END AS before,
        CASE WHEN arrived_ms // ${DAY_MS} = day AND ms > coalesce(left_ms, 0)
          AND NOT coalesce(away_ms > ms, false) THEN after END AS after
      FROM (${leased}) a ASOF LEFT JOIN gaps g ON g.address = a.address AND ms >= from_ms),
    habits AS (
      SELECT DISTINCT day, "user", dst AS host, true AS at_console FROM sighted WHERE kind = ${KIND.console}
      UNION ALL
      SELECT DISTINCT day, "user", coalesce(before, after), false FROM candidates WHERE coalesce(before = after, true))
    SELECT id, is_dst, coalesce(tenant, before, after) AS host FROM candidates
    WHERE tenant IS NOT NULL OR coalesce(before = after, true)
    UNION ALL
    SELECT id, is_dst, CASE WHEN uses_before <> uses_after THEN if(uses_before, before, after)
      ELSE if(ms - left_ms <= arrived_ms - ms, before, after) END
    FROM (SELECT *, ${uses('before')} AS uses_before, ${uses('after')} AS uses_after
      FROM candidates c WHERE tenant IS NULL AND before <> after)`;
}
