import { literal } from '../sql/quote.ts';
import type { ClockSettings } from './settings.ts';

/** An SQL expression, and DuckDB's name for its type; or `UTC`, for a TIMESTAMP that needs no converting. */
export interface Value {
  sql: string;
  type: string;
}

/** A date that could be day-first or month-first, capturing those two numbers. */
export const NUMERIC_DATE = String.raw`^\s*(\d{1,2})[/-](\d{1,2})[/-]\d{2,4}`;

const ISO_LOCAL = String.raw`\d{4}-\d\d-\d\d[ T][\d:.]+`;
const SPELLED_OUT =
  '(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(.+?)' +
  String.raw`(?:(?:,? +(?:at |@ |- )?|[T:_])(\d{1,2}:\d\d(?::\d\d)?)(?:[.,](\d+))? ?([ap]m)?` +
  String.raw` ?(z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?)?$`;
const NAMED_MONTHS = ['%b', '%B'].flatMap((month) =>
  ['%y', '%Y'].flatMap((y) => [`%d ${month} ${y}`, `${month} %d ${y}`]),
);
const SPREADSHEET_DAYS_TO_1970 = 25_569;

/** SQL for a column's time as a TIMESTAMP in UTC, or NULL where it cannot be read. */
export function utcTime({ sql, type }: Value, clock: ClockSettings): string {
  if (type === 'UTC') return sql;
  if (type === 'TIMESTAMP WITH TIME ZONE') return withoutZone(sql);
  if (/^(TIMESTAMP|DATE)/.test(type)) return fromZone(`TRY_CAST(${sql} AS TIMESTAMP)`, clock);
  if (type !== 'VARCHAR') return fromNumber(`TRY_CAST(${sql} AS DOUBLE)`, clock);
  // The common spellings come first, since each costs a fraction of the general pattern.
  return `coalesce(CASE
      WHEN ${sql} IS NULL THEN NULL
      WHEN ends_with(${sql}, 'Z') THEN TRY_CAST(${sql} AS TIMESTAMP)
      WHEN NOT contains(${sql}, ':') THEN ${fromNumber(`TRY_CAST(${sql} AS DOUBLE)`, clock)}
      WHEN regexp_full_match(${sql}, '${ISO_LOCAL}') THEN ${fromZone(`TRY_CAST(${sql} AS TIMESTAMP)`, clock)}
      WHEN regexp_full_match(${sql}, '${ISO_LOCAL}[+-][\\d:]+') THEN ${withoutZone(`TRY_CAST(${sql} AS TIMESTAMPTZ)`)}
    END, CASE WHEN ${sql} IS NOT NULL THEN ${fromWords(sql, clock)} END)`;
}

/** The order that dates such as 01/02/2026 give away, by a number above 12. Undefined if it matters and is unclear. */
export function dateOrderOf(dates: readonly string[]): ClockSettings['dateOrder'] {
  const pairs = dates.map((date) => new RegExp(NUMERIC_DATE).exec(date)?.slice(1).map(Number) ?? [0, 0]);
  const [dayFirst, monthFirst] = [0, 1].map((at) => pairs.some((pair) => pair[at] > 12));
  if (dayFirst !== monthFirst) return dayFirst ? 'day-first' : 'month-first';
  return pairs.every(([first, second]) => first === second) ? 'day-first' : undefined;
}

/** SQL for the UTC time of a TIMESTAMP that was read off a local clock. */
export function fromZone(local: string, { timezone = 'UTC' }: ClockSettings): string {
  return timezone === 'UTC' ? local : withoutZone(`timezone(${literal(timezone)}, ${local})`);
}

/** A cast would do, but it goes through the calendar and is many times slower. */
function withoutZone(instant: string): string {
  return `make_timestamp(epoch_us(${instant}))`;
}

/** Spreadsheet days, and seconds to nanoseconds since 1970, do not overlap for any time that a log can hold. */
function fromNumber(number: string, clock: ClockSettings): string {
  const at = (microseconds: string): string => `make_timestamp((${microseconds})::BIGINT)`;
  const spreadsheet = at(`round((${number} - ${SPREADSHEET_DAYS_TO_1970}) * 86400) * 1e6`);
  return `CASE WHEN ${number} BETWEEN 1e5 AND 1e11 THEN ${at(`${number} * 1e6`)}
    WHEN ${number} BETWEEN 1e11 AND 1e14 THEN ${at(`${number} * 1e3`)}
    WHEN ${number} BETWEEN 1e14 AND 1e17 THEN ${at(number)}
    WHEN ${number} BETWEEN 1e17 AND 1e20 THEN ${at(`${number} / 1e3`)}
    WHEN ${number} BETWEEN 0 AND 1e5 THEN if(${number} % 1 = 0, ${at(`${number} * 1e6`)}, ${fromZone(spreadsheet, clock)}) END`;
}

/** Times as people, spreadsheets and portals write them. */
function fromWords(text: string, clock: ClockSettings): string {
  const tidy = String.raw`trim(regexp_replace(${text}, '[\s\p{Zs}]+', ' ', 'g'))`;
  const names = `['date', 'clock', 'fraction', 'half', 'utc', 'sign', 'hours', 'minutes']`;
  const timeOfDay = `try_strptime(if(p.clock = '', '0:00', p.clock) || p.half, ['%H:%M:%S', '%H:%M', '%I:%M:%S%p', '%I:%M%p'])`;
  const fraction = `to_microseconds(rpad(p.fraction, 6, '0')::INTEGER)`;
  const local = `(${dateOf('p.date', clock)}::DATE + ${timeOfDay}::TIME + ${fraction})`;
  const offset = `to_minutes((p.sign || '1')::INTEGER * (('0' || p.hours)::INTEGER * 60 + ('0' || p.minutes)::INTEGER))`;
  return `list_transform([regexp_extract(${tidy}, '${SPELLED_OUT}', ${names})],
    lambda p: CASE WHEN p.utc || p.sign = '' THEN ${fromZone(local, clock)} ELSE ${local} - ${offset} END)[1]`;
}

function dateOf(text: string, { dateOrder }: ClockSettings): string {
  const read = (formats: string[]): string =>
    String.raw`try_strptime(trim(regexp_replace(${text}, '(?:(\d)(?:st|nd|rd|th))?[ ,./-]+', '\1 ', 'g')), [${formats.map(literal)}])`;
  const dayFirst = read(['%d %m %y', '%d %m %Y']);
  const numeric = { 'day-first': dayFirst, 'month-first': read(['%m %d %y', '%m %d %Y']), unknown: 'NULL' };
  return String.raw`CASE WHEN regexp_matches(${text}, '${NUMERIC_DATE}') THEN ${numeric[dateOrder ?? 'unknown']}
    WHEN regexp_matches(${text}, '^\d{1,2}\. ?\d') THEN ${dayFirst}
    WHEN regexp_matches(${text}, '^\d{4}') THEN ${read(['%Y %m %d', '%Y%m%d', '%Y %b %d'])}
    ELSE ${read(NAMED_MONTHS)} END`;
}
