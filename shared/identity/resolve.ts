import { unbundled } from '../ingest/bundles.ts';
import { KIND, LAST_MOVEMENT, REASONS } from '../ingest/kinds.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Sql } from '../sql/sql.ts';
import { DAY_MS, type Day, formatDay, sortedDays } from '../time/days.ts';
import { markCopies, mergeMovements } from './movements.ts';
import { placeAddresses } from './placement.ts';
import type { IdentitySettings } from './settings.ts';
import { type Survey, unifySpellings } from './spellings.ts';

export { LOOKBACK_DAYS } from './placement.ts';

export interface ResolveRequest {
  days: Day[];
  inventory: Inventory;
  settings: IdentitySettings;
  /** SQL over `user` and `dst` that gives a `KIND` for logins that are not wanted. They are spared further work. */
  unwanted?: string;
}

const NO_STAYS = `SELECT 0 AS day, '' AS address, '' AS host, 0 AS first_ms, 0 AS last_ms WHERE false`;

/**
 * Works out who went where. It reads `observations`, which must cover `days` and the `LOOKBACK_DAYS` before them, and
 * for `days` alone makes three views. It may be called only once between clearings of the database.
 *
 * - `resolved` (time, user, src, dst, actor, origin, row, rows, dropped) accounts for every observation once.
 *   `dropped` is NULL for the one record that is kept of each movement, and otherwise gives the reason.
 * - `presence` (day, user, host, at_console) says who was at which host.
 * - `addresses` (day, address, host, first_ms, last_ms) says when each host was seen at each address.
 */
export async function resolveLogins(sql: Sql, request: ResolveRequest): Promise<void> {
  const { days, inventory, settings, unwanted = 'NULL' } = request;
  const isWanted = isAmong(days, 'day', String);
  await openLogged(
    sql,
    isAmong(days, 'time', (day) => `TIMESTAMP '${formatDay(day)}'`),
  );
  const survey = await unifySpellings(sql, inventory, settings);
  let records = named('FROM spelled', survey.hasDomains);
  if (survey.hasAddresses) {
    // Earlier days matter only for placing addresses.
    await openLogged(sql, 'true');
    const { hasDomains } = await unifySpellings(sql, inventory, settings);
    records = named(await placeAddresses(sql, inventory, isWanted), hasDomains);
  }
  await sql.run(
    `CREATE TABLE named AS ${await eachRecord(sql, records, unwanted, survey)}; DROP TABLE IF EXISTS sighted`,
  );
  await sql.run(`
    CREATE VIEW resolved AS ${await resolved(
      sql,
      [...survey.kinds].filter((kind) => kind <= LAST_MOVEMENT),
    )};
    CREATE VIEW addresses AS ${survey.hasAddresses ? `FROM stays WHERE ${isWanted} AND host IS NOT NULL` : NO_STAYS};
    CREATE VIEW presence AS
    SELECT DATE '1970-01-01' + day AS day, "user", if(kind = ${KIND.console}, dst, src) AS host,
      bool_or(kind = ${KIND.console}) AS at_console
    FROM named WHERE kind BETWEEN ${KIND.console} AND ${KIND.ticketForNoHost} AND "user" IS NOT NULL AND host IS NOT NULL
    GROUP BY ALL`);
}

function openLogged(sql: Sql, condition: string): Promise<void> {
  return sql.run(`
    CREATE OR REPLACE VIEW logged AS
    SELECT * EXCLUDE (time, until), epoch_ms(time) AS ms, epoch_ms(until) AS until_ms, (epoch_ms(time) // ${DAY_MS})::INTEGER AS day
    FROM observations WHERE ${condition}`);
}

/** Days come in long runs, and ranges, unlike a list, let a scan skip whole files. */
function isAmong(days: Day[], column: string, startOf: (day: Day) => string): string {
  const wanted = new Set(days);
  const firsts = sortedDays(days.filter((day) => !wanted.has(day - 1)));
  const lasts = sortedDays(days.filter((day) => !wanted.has(day + 1)));
  const ranges = firsts.map((first, at) => `${column} >= ${startOf(first)} AND ${column} < ${startOf(lasts[at] + 1)}`);
  return `(${ranges.join(' OR ') || 'false'})`;
}

/**
 * A row for each record of a movement, except that bundles of unwanted logins stay whole. Where no name changed, names
 * become small numbers, which halves the cost of every later step.
 */
async function eachRecord(
  sql: Sql,
  records: string,
  unwanted: string,
  { isTidy, hasAddresses }: Survey,
): Promise<string> {
  const judged = `SELECT * REPLACE (coalesce(CASE WHEN kind <= ${LAST_MOVEMENT} THEN ${unwanted} END, kind)::UTINYINT AS kind) FROM (${records})`;
  if (hasAddresses) return judged;
  if (isTidy) {
    await sql.run(
      `CREATE TYPE known_name AS ENUM (SELECT DISTINCT coalesce(account, host, '') FROM vocabulary UNION SELECT '' ORDER BY 1)`,
    );
  }
  const names = isTidy ? ['"user"', 'src', 'dst', 'actor'].map((name) => `${name}::known_name AS ${name}`) : [];
  const moments = `CASE WHEN kind <= ${LAST_MOVEMENT} THEN moments END AS moments`;
  return `SELECT * EXCLUDE (until_ms) FROM (${unbundled(`SELECT * REPLACE (${[...names, moments]}) FROM (${judged})`)})`;
}

/** `recorded` are the kinds of movement that the logs hold. */
async function resolved(sql: Sql, recorded: number[]): Promise<string> {
  const reasons = Object.entries(REASONS).map(([kind, reason]) => `WHEN ${kind} THEN '${reason}'`);
  const accounted = (records: string): string => `
    SELECT epoch_ms(ms) AS time, "user", src, dst, CASE WHEN actor <> "user" THEN actor END AS actor, origin, "row", "rows",
      CASE WHEN kind > ${LAST_MOVEMENT} THEN CASE kind ${reasons.join(' ')} END END AS dropped
    FROM ${records}`;
  if (recorded.every((kind) => kind <= KIND.unixLogin)) {
    await markCopies(sql);
    return accounted('named');
  }
  await mergeMovements(sql, recorded.length > 1 || recorded[0] > KIND.session);
  return `${accounted('movements')} UNION ALL ${accounted(`named WHERE kind > ${LAST_MOVEMENT}`)}`;
}

/**
 * A local account takes its host's name. An address that no host is known to have held stays a node, unless it is
 * link-local, which is how Windows logs a host that calls itself.
 */
function named(placed: string, hasDomains: boolean): string {
  const account = (name: string, domain: string, home: string): string => {
    const isHost = (host: string): string =>
      `${domain} = split_part(${host}, '.', 1) OR length(${domain}) = 15 AND starts_with(${host}, ${domain})`;
    return hasDomains
      ? `CASE WHEN ${domain} IS NULL THEN ${name} WHEN ${domain} = '.' OR ${isHost(home)} OR ${isHost('src')}
          THEN ${home} || '\\' || ${name} ELSE ${name} END`
      : name;
  };
  return `
    SELECT * EXCLUDE ("user", domain, src, address, dst_address, actor, actor_domain, kind),
      CASE WHEN kind <> ${KIND.ticketForNoHost} OR NOT is_address THEN src END AS src,
      ${account('"user"', 'domain', 'dst')} AS "user", ${account('actor', 'actor_domain', 'src')} AS actor,
      CASE WHEN kind > ${LAST_MOVEMENT} THEN kind WHEN dst IS NULL THEN ${KIND.noDst}
        WHEN src = dst THEN if(kind = ${KIND.login}, ${KIND.console}, ${KIND.local})
        WHEN is_address AND starts_with(src, 'fe80:') THEN ${KIND.local}
        WHEN src IS NULL AND kind <= ${KIND.unixLogin} THEN ${KIND.noSrc} ELSE kind END::UTINYINT AS kind
    FROM (SELECT * REPLACE (coalesce(src, address) AS src, coalesce(dst, dst_address) AS dst),
      src IS NULL AND address IS NOT NULL AS is_address FROM (${placed}))`;
}
