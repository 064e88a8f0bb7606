import type { Funnel } from '../ingest/funnel.ts';
import type { ListedAlert } from '../triage/shelves.ts';
import type { Suppression } from '../triage/suppressions.ts';

/** What a report shows. */
export interface ReportContents {
  /** The store's address, for the commands. */
  store: string;
  /** The days covered, oldest first, with the log rows that each has. */
  days: { day: string; rows: number }[];
  learnedDays: number;
  /** Those of the days covered, with the last week's near misses. */
  alerts: ListedAlert[];
  suppressions: Suppression[];
  sources: { source: string; rows: number; usualRows: number; quiet: boolean }[];
  latestRun?: { id: string; filesRead: number; funnel: Funnel; remarks: { level: string; text: string }[] };
}
