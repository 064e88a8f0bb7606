import { AS_THEY_COME, type Layout, selectList, textColumns } from './container.ts';
import { readCells } from './delimited.ts';

/** A crash can leave NULs before the next line. */
const PRIORITY = String.raw`\x00*(?:<\d+>(?:1 )?)?`;
const CLASSIC_TIME = String.raw`[A-Z][a-z]{2} +\d{1,2} \d\d:\d\d:\d\d(?:\.\d+)?`;
const ISO_TIME = String.raw`\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-][\d:]+)?`;

/** The start of a line, capturing its time and its host. JavaScript and DuckDB read the pattern alike. */
export const SYSLOG_PREFIX = `^${PRIORITY}(${CLASSIC_TIME}|${ISO_TIME}) ([^ ,;]+) `;

const SYSLOG_LINE = new RegExp(String.raw`${SYSLOG_PREFIX}([^\s,;]+:|\S+ (\d+|-) \S+ [-[])`, 'm');

export function isSyslog(head: string): boolean {
  return SYSLOG_LINE.test(head.slice(0, 4096));
}

/** One column, `line`. Most lines are of no interest, so taking one apart is left to the log format. */
export const syslogLayout: Layout = {
  container: 'syslog',
  shape: '',
  columns: textColumns(['line']),
  sequential: true,
  scan: ({ paths }) =>
    `SELECT ${selectList(['f0'], AS_THEY_COME)} FROM ${readCells(paths, 1, `delim = '\x01', quote = '', escape = ''`)}`,
};
