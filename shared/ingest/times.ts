import { literal } from '../sql/quote.ts';
import type { ClockSettings } from './settings.ts';

/** An SQL expression, and DuckDB's name for its type. */
export interface Value {
  sql: string;
  type: string;
}

/** SQL for a column's time as a TIMESTAMP in UTC, or NULL where it cannot be read. */
export function utcTime({ sql, type }: Value, clock: ClockSettings): string {
  if (type === 'TIMESTAMP WITH TIME ZONE') return `try(make_timestamp(epoch_us(${sql})))`;
  if (/^(TIMESTAMP|DATE)/.test(type)) return fromZone(`TRY_CAST(${sql} AS TIMESTAMP)`, clock);
  if (type !== 'VARCHAR') return fromEpoch(`TRY_CAST(${sql} AS DOUBLE)`);
  return `coalesce(CASE WHEN ends_with(${sql}, 'Z') THEN TRY_CAST(${sql} AS TIMESTAMP) END,
    ${fromEpoch(`TRY_CAST(${sql} AS DOUBLE)`)}, TRY_CAST(${sql} AS TIMESTAMPTZ)::TIMESTAMP)`;
}

function fromZone(local: string, { timezone = 'UTC' }: ClockSettings): string {
  return timezone === 'UTC' ? local : `make_timestamp(epoch_us(timezone(${literal(timezone)}, ${local})))`;
}

/** Seconds, milliseconds, microseconds and nanoseconds since 1970 do not overlap for any time that a log can hold. */
function fromEpoch(number: string): string {
  const microseconds = `CASE WHEN ${number} < 1e11 THEN ${number} * 1e6 WHEN ${number} < 1e14 THEN ${number} * 1e3
    WHEN ${number} < 1e17 THEN ${number} ELSE ${number} / 1e3 END`;
  return `try(make_timestamp((${microseconds})::BIGINT))`;
}
