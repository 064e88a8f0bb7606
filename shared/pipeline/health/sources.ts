import { dirname } from 'node:path';
import { compareText } from '../../text/phrases.ts';
import type { Day } from '../../time/days.ts';
import type { Source } from '../logins/observations.ts';

export interface SourceHealth {
  source: string;
  since: Day;
  /** Rows since that day, and what the same weekdays usually bring. */
  rows: number;
  usualRows: number;
  quiet: boolean;
}

type Manifests = ReadonlyMap<Day, readonly Pick<Source, 'input' | 'format' | 'rows'>[]>;

const WEEKS_BACK = [1, 2, 3, 4];
const QUIET_SHARE = 0.1;

/** A source this small may well have nothing to say for two days. */
const FEWEST_USUAL_ROWS = 50;

/** A folder that is a date, an hour or a part of either, and a date within a folder's name. */
const DATES = /(?<=[/\\])(\w+=)?\d{1,4}(?=[/\\]|$)|\d{4}[-_.]?\d\d[-_.]?\d\d([T_-]?\d\d)*/g;

/**
 * A source is quiet if it brought under a tenth of its usual rows. The newest day is unfinished, and a source that uploads
 * once a day is a day behind, so the two days before it are what is compared, with the same weekdays of earlier weeks.
 */
export function judgeSources(manifests: Manifests, newestDay: Day): SourceHealth[] {
  const recent = rowsBySource(manifests, [...judgedDays(newestDay), newestDay]);
  const weeks = WEEKS_BACK.map((weeks) => rowsBySource(manifests, judgedDays(newestDay - 7 * weeks)));
  const sources = [...new Set([recent, ...weeks].flatMap((totals) => [...totals.keys()]))].sort(compareText);
  return sources.map((source) => {
    const rows = recent.get(source) ?? 0;
    // The second busiest week: one odd week sets no expectation, and a new source has one after two.
    const usualRows = weeks.map((week) => week.get(source) ?? 0).sort((a, b) => b - a)[1];
    const quiet = usualRows >= FEWEST_USUAL_ROWS && rows < QUIET_SHARE * usualRows;
    return { source, since: judgedDays(newestDay)[0], rows, usualRows, quiet };
  });
}

export function daysCompared(newestDay: Day): Day[] {
  return [newestDay, ...[0, ...WEEKS_BACK].flatMap((weeks) => judgedDays(newestDay - 7 * weeks))];
}

function judgedDays(newestDay: Day): Day[] {
  return [newestDay - 2, newestDay - 1];
}

/** A source is one format in one folder, whatever dates the folder's path carries. */
function rowsBySource(manifests: Manifests, days: readonly Day[]): Map<string, number> {
  const totals = new Map<string, number>();
  for (const { input, format, rows } of days.flatMap((day) => manifests.get(day) ?? [])) {
    const source = `${dirname(input).replace(DATES, '*')} (${format})`;
    totals.set(source, (totals.get(source) ?? 0) + rows);
  }
  return totals;
}
