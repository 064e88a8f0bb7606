import { mkdir, rm } from 'node:fs/promises';
import type { Context } from 'aws-lambda';
import type { SqlLimits } from '../shared/sql/sql.ts';
import { setting } from './environment.ts';

const MB_PER_CPU = 1769;

/** DuckDB would size itself by the host. It gets two fifths of the memory, and JavaScript the rest. */
export function sqlLimits({ memoryLimitInMB }: Context): SqlLimits {
  const memoryMb = Number(memoryLimitInMB);
  return { memoryMb: Math.floor(0.4 * memoryMb), threads: Math.ceil(memoryMb / MB_PER_CPU) };
}

/** An invocation that ran out of time or memory leaves its files to the next. */
export async function clearScratch(): Promise<void> {
  const folder = setting('HOPTRACE_SCRATCH');
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  process.env.TMPDIR = folder;
}
