import { z } from 'zod';
import type { Warehouse } from '../store/day-table.ts';
import type { Config } from './config.ts';

/** What a run was asked to do. It travels through the state machine, so it stays small. */
export const runRequestSchema = z.object({
  /** Files, folders or `s3://` prefixes. */
  logs: z.array(z.string()),
  flows: z.array(z.string()).default([]),
  labels: z.array(z.string()).default([]),
  /** A folder with `hosts.csv` and the like. Without one, the inventory that the store last saw stands. */
  inventory: z.string().optional(),
  /** Score again from this day, taking in data that came later than the horizon. */
  replayFrom: z.iso.date().optional(),
});

export type RunRequest = z.infer<typeof runRequestSchema>;

/** All that a stage is given. Its `store` refuses writes once the run has lost the lease. */
export interface Run extends Warehouse {
  /** Sorts by start time. */
  id: string;
  request: RunRequest;
  config: Config;
  /** How long this worker may go on. Infinite on a laptop. */
  timeLeftMs(): number;
  /** Says what is happening now. */
  progress(text: string): void;
}

/** Where a run keeps what its stages hand to each other. It is cleared when the run ends. */
export function stagingPrefix(run: Pick<Run, 'id'>): string {
  return `staging/${run.id}/`;
}
