import { sum } from '../numbers/lists.ts';
import { compareText, formatCount } from '../text/phrases.ts';
import { columns } from '../text/terminal.ts';

/** How many rows went no further, and why. */
export interface Tally {
  reason: string;
  rows: number;
  /** One of those rows: its number and, where that helps, its value. */
  example?: string;
}

/** Every row read is kept, dropped as being of no interest, or rejected as bad. */
export interface Funnel {
  rowsRead: number;
  kept: number;
  dropped: Tally[];
  rejected: Tally[];
}

export function funnelLines({ rowsRead, kept, dropped, rejected }: Funnel): string[] {
  const lines = (verb: string, tallies: Tally[]): string[][] =>
    mergeTallies(tallies).map(({ reason, rows, example }) => [formatCount(rows), `${verb}: ${reason}`, example ?? '']);
  return columns(
    [
      [formatCount(rowsRead), 'rows read'],
      ...lines('rejected', rejected),
      ...lines('dropped', dropped),
      [formatCount(kept), 'kept'],
    ],
    [0],
  );
}

/** One tally a reason, the largest first, each with the first example given. */
export function mergeTallies(tallies: readonly Tally[]): Tally[] {
  const merged = new Map<string, Tally>();
  for (const tally of tallies) {
    const earlier = merged.get(tally.reason);
    merged.set(tally.reason, { ...tally, ...earlier, rows: tally.rows + (earlier?.rows ?? 0) });
  }
  return [...merged.values()].sort((a, b) => b.rows - a.rows || compareText(a.reason, b.reason));
}

export function totalRows(counts: readonly { rows: number }[]): number {
  return sum(counts.map(({ rows }) => rows));
}
