import { DAY_MS } from '../time/days.ts';
import type { EventSql } from './formats/format.ts';
import { DROPPED, isKind, MOVEMENTS } from './kinds.ts';
import type { ClockSettings } from './settings.ts';
import { utcTime } from './times.ts';

export interface EventSource {
  /** The query from `Layout.scan`. */
  rows: string;
  numbered: boolean;
  event: EventSql;
  clock: ClockSettings;
  /** For each file scanned. */
  modifiedMs: number[];
}

const FUTURE_DAYS = 2;

/** A query that gives every row its final kind, by the rules that hold for all formats. */
export function eventsQuery({ rows, numbered, event, clock, modifiedMs }: EventSource): string {
  const position = numbered ? 'file_index, file_row_number' : 'file_index';
  const limits = modifiedMs.map((ms) => Math.floor(ms) + FUTURE_DAYS * DAY_MS);
  const said = `SELECT ${position}, ${event.time.sql} AS written, ${utcTime(event.time, clock)} AS time,
      coalesce(flaw, ${event.kind}) AS kind, ${event.user} AS "user", ${event.src ?? 'NULL::VARCHAR'} AS src,
      ${event.address ?? 'NULL::VARCHAR'} AS address, ${event.dst} AS dst, ${event.actor ?? 'NULL::VARCHAR'} AS actor
    FROM (${rows})`;
  return `SELECT ${position}, time, "user", src, address, dst, actor,
      CASE WHEN time IS NULL THEN written::VARCHAR END AS written,
      CASE
        WHEN ${isKind([...Object.keys(DROPPED), 'malformed'])} THEN kind
        WHEN time IS NULL THEN if(trim(written::VARCHAR) <> '', 'bad time', 'no time')
        WHEN time < TIMESTAMP '1990-01-01' THEN 'early'
        WHEN time > epoch_ms(${Math.min(...limits)}) AND time > epoch_ms([${limits}][file_index::INTEGER + 1]) THEN 'late'
        WHEN kind IN ('failure', 'no outcome') THEN kind
        WHEN ends_with("user", '$') THEN 'machine'
        WHEN NOT ${isKind(MOVEMENTS)} THEN kind
        WHEN coalesce("user", '') = '' THEN 'no user'
        WHEN coalesce(dst, '') = '' THEN 'no dst'
        WHEN src = dst THEN 'console'
        WHEN kind = 'login' AND coalesce(src, '') = '' THEN 'no src'
        ELSE kind
      END AS kind
    FROM (${said})`;
}
