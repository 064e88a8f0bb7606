import { KIND, LAST_MOVEMENT, REASONS } from '../ingest/kinds.ts';
import type { Inventory } from '../inventory/inventory.ts';
import type { Sql } from '../sql/sql.ts';
import { DAY_MS, type Day } from '../time/days.ts';
import { mergedMovements, withoutCopies } from './movements.ts';
import { placeAddresses } from './placement.ts';
import type { IdentitySettings } from './settings.ts';
import { unifySpellings } from './spellings.ts';

export { LOOKBACK_DAYS } from './placement.ts';

export interface ResolveRequest {
  days: Day[];
  inventory: Inventory;
  settings: IdentitySettings;
}

/**
 * Works out who went where. It reads `observations`, which must cover `days` and the `LOOKBACK_DAYS` before them, and
 * for `days` alone makes two relations:
 *
 * - `resolved` (time, user, src, dst, actor, origin, row, rows, dropped) accounts for every observation once.
 *   `dropped` is NULL for the one record that is kept of each movement, and otherwise gives the reason.
 * - `presence` (day, user, host, at_console) says who was at which host.
 */
export async function resolveLogins(sql: Sql, { days, inventory, settings }: ResolveRequest): Promise<void> {
  await sql.run(`
    CREATE OR REPLACE VIEW logged AS
    SELECT * EXCLUDE (time, until), epoch_ms(time) AS ms, epoch_ms(until) AS until_ms, (epoch_ms(time) // ${DAY_MS})::INTEGER AS day
    FROM observations`);
  const { kinds, hasAddresses, hasDomains } = await unifySpellings(sql, inventory, settings);
  const isWanted = `day IN (SELECT unnest([${days}]::INTEGER[]))`;
  const placed = hasAddresses ? await placeAddresses(sql, inventory, isWanted) : `FROM spelled WHERE ${isWanted}`;
  await sql.run(`CREATE OR REPLACE TABLE named AS ${named(placed, hasDomains)}`);

  const records = `FROM named WHERE kind <= ${LAST_MOVEMENT}`;
  const movementKinds = [...kinds].filter((kind) => kind <= LAST_MOVEMENT);
  const movements = movementKinds.every((kind) => kind <= KIND.unixLogin)
    ? withoutCopies(records)
    : mergedMovements(records, movementKinds.length > 1 || movementKinds[0] > KIND.session);
  const reasons = Object.entries(REASONS).map(([kind, reason]) => `WHEN ${kind} THEN '${reason}'`);
  await sql.run(`
    CREATE OR REPLACE TABLE resolved AS
    SELECT epoch_ms(ms) AS time, "user", src, dst, nullif(actor, "user") AS actor, origin, "row", 1 AS "rows", dropped::VARCHAR AS dropped
    FROM (${movements})
    UNION ALL
    SELECT epoch_ms(ms), "user", src, dst, NULL, origin, "row", "rows", CASE kind ${reasons.join(' ')} END
    FROM named WHERE kind > ${LAST_MOVEMENT};

    CREATE OR REPLACE TABLE presence AS
    SELECT DATE '1970-01-01' + day AS day, "user", if(kind = ${KIND.console}, dst, src) AS host, bool_or(kind = ${KIND.console}) AS at_console
    FROM named WHERE "user" IS NOT NULL AND host IS NOT NULL
      AND (kind = ${KIND.console} OR kind = ${KIND.ticketForNoHost} AND NOT is_address)
    GROUP BY ALL`);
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
    SELECT day, ms, origin, "row", "rows", src, dst, is_address,
      ${account('"user"', 'domain', 'dst')} AS "user", ${account('actor', 'actor_domain', 'src')} AS actor,
      CASE WHEN kind > ${LAST_MOVEMENT} THEN kind WHEN dst IS NULL THEN ${KIND.noDst}
        WHEN src = dst THEN if(kind = ${KIND.login}, ${KIND.console}, ${KIND.local})
        WHEN is_address AND starts_with(src, 'fe80:') THEN ${KIND.local}
        WHEN src IS NULL AND kind <= ${KIND.unixLogin} THEN ${KIND.noSrc} ELSE kind END::UTINYINT AS kind
    FROM (SELECT * REPLACE (coalesce(src, address) AS src, coalesce(dst, dst_address) AS dst),
      src IS NULL AND address IS NOT NULL AS is_address FROM (${placed}))`;
}
