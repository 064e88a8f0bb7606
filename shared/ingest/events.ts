import { DAY_MS, HOUR_MS } from '../time/days.ts';
import type { EventSql } from './formats/format.ts';
import { KIND, LAST_MOVEMENT, LAST_NOISE } from './kinds.ts';
import type { ClockSettings } from './settings.ts';
import { utcTime } from './times.ts';

export interface EventSource {
  /** The query from `Layout.scan`. */
  rows: string;
  event: EventSql;
  clock: ClockSettings;
  /** For each file scanned. */
  modifiedMs: number[];
}

const EARLIEST_MS = Date.UTC(1990);
const FUTURE_MS = 2 * DAY_MS;
const NO_TEXT = 'NULL::VARCHAR';

/** The account's own name, for a machine: `WS1` from `CORP\WS1$` or `WS1$@CORP.EXAMPLE`. */
const MACHINE_NAME = String.raw`regexp_extract("user", '([^\\]*)\$', 1)`;

/**
 * One pass over a log: a row for each movement, and counts of all else. A count covers a fixed hour or day, so counts
 * add up to the same however the log was split into files. For an unreadable time, `user` holds the time as written.
 */
export function observationsQuery(source: EventSource): string {
  const { src, address, actor, time } = source.event;
  const isMovement = `kind <= ${LAST_MOVEMENT}`;
  const hasAddress = address ? 'address IS NOT NULL' : `(src < ':' OR contains(src, ':'))`;
  const isTelling = `kind <= ${KIND.ticketForNoHost} OR kind < ${KIND.local} AND ${hasAddress}`;
  const when = (condition: string, column: string, exists?: string): string =>
    `${exists ? `CASE WHEN ${condition} THEN ${column} END` : NO_TEXT} AS ${column}`;
  const written = time.type === 'VARCHAR' ? `WHEN kind = ${KIND.badTime} THEN written` : '';
  const keyed = `
    SELECT file_index, kind, position, ms,
      CASE WHEN ${isMovement} THEN position WHEN kind > ${LAST_NOISE} THEN 0
        WHEN kind > ${KIND.console} AND telling THEN ms // ${HOUR_MS} ELSE ms // ${DAY_MS} END AS slot,
      CASE WHEN telling THEN "user" ${written} END AS "user",
      ${when(`telling AND kind <> ${KIND.console}`, 'src', src)}, ${when('telling', 'address', address)},
      ${when(`kind <= ${KIND.console}`, 'dst', 'always')}, ${when(isMovement, 'actor', actor)}
    FROM (SELECT *, ${isTelling} AS telling FROM (${classified(source)}))`;
  const keys = ['file_index', 'kind', 'slot', '"user"', 'dst', src && 'src', address && 'address', actor && 'actor'];
  const optional = (column: string, exists?: string): string => (exists ? column : NO_TEXT);
  return `
    SELECT file_index, kind, min(position) AS position, count(*) AS "rows", min(ms) AS first_ms, max(ms) AS last_ms, "user",
      CASE WHEN kind = ${KIND.machine} THEN ${MACHINE_NAME} ELSE ${optional('src', src)} END AS src,
      ${address ? 'address' : `CASE WHEN kind = ${KIND.machine} THEN ${optional('src', src)} END`} AS address,
      dst, ${optional('actor', actor)} AS actor
    FROM (${keyed}) GROUP BY ${keys.filter(Boolean)}`;
}

/** Gives every row its final kind, by the rules that hold for all formats. */
function classified({ rows, event, clock, modifiedMs }: EventSource): string {
  const times = modifiedMs.map(Math.floor);
  const modified = `([${times}]::BIGINT[])[file_index + 1]`;
  const derived = Object.entries({ modified: `epoch_ms(${modified})`, ...event.derived }).reduce(
    (inner, [name, value]) => `SELECT *, ${value} AS ${name} FROM (${inner})`,
    rows,
  );
  const said = `
    SELECT file_index, position, ${event.time.sql} AS written, epoch_ms(${utcTime(event.time, clock)}) AS ms,
      coalesce(flaw, ${event.kind}) AS kind, (${event.user})::VARCHAR AS "user", ${event.src ?? NO_TEXT} AS src,
      ${event.address ?? NO_TEXT} AS address, (${event.dst})::VARCHAR AS dst, ${event.actor ?? NO_TEXT} AS actor
    FROM (${derived})`;
  const isEmpty = (column: string): string => `${column} IS NULL OR ${column} = ''`;
  // A machine's account is a login like any other when the client gives an address and another machine's name.
  const isBorrowed = `kind <= ${LAST_MOVEMENT} AND address IS NOT NULL AND src IS NOT NULL
    AND NOT starts_with(upper(src), upper(${MACHINE_NAME}))`;
  return `SELECT * REPLACE (CASE
      WHEN kind > ${LAST_NOISE} THEN kind
      WHEN ms IS NULL THEN if(trim(written::VARCHAR) <> '', ${KIND.badTime}, ${KIND.noTime})
      WHEN ms < ${EARLIEST_MS} THEN ${KIND.tooEarly}
      WHEN ms > ${Math.min(...times) + FUTURE_MS} AND ms > ${modified} + ${FUTURE_MS} THEN ${KIND.tooLate}
      WHEN kind = ${KIND.failure} OR kind = ${KIND.outcomeUnknown} THEN kind
      WHEN ends_with("user", '$') OR contains("user", '$@') THEN if(${isBorrowed}, kind, ${KIND.machine})
      WHEN kind > ${LAST_MOVEMENT} THEN kind
      WHEN ${isEmpty('"user"')} THEN ${KIND.noUser}
      WHEN ${isEmpty('dst')} THEN ${KIND.noDst}
      WHEN kind <> ${KIND.login} THEN kind
      WHEN ${isEmpty('src')} THEN ${KIND.noSrc}
      WHEN src = dst THEN ${KIND.console}
      ELSE kind END AS kind)
    FROM (${said})`;
}
