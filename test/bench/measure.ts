import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI } from '../support/cli.ts';

/** A Python with polars, scikit-learn, pandas and pyarrow, for the peers. Without it they are skipped. */
export const PYTHON = process.env.HOPTRACE_PYTHON;

const root = mkdtempSync(join(tmpdir(), 'hoptrace-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));

export const benchFolder = () => mkdtempSync(join(root, 'work-'));

/** Times a whole process, with GNU time. */
export function timeProcess(program: string, args: string[], input?: string) {
  const usage = join(root, 'usage');
  const start = performance.now();
  const { status, stdout, stderr, error } = spawnSync('time', ['-f', '%U %S %M', '-o', usage, program, ...args], {
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 29,
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error ?? stderr}`);
  const [user, system, peakKb] = readFileSync(usage, 'utf8').split(' ').map(Number);
  return { seconds, cpuSeconds: user + system, peakMb: peakKb / 1024, stdout };
}

export const timeHoptrace = (...args: string[]) => timeProcess(process.execPath, [CLI, ...args]);

/** Times work inside this process. */
export async function timeCall<T>(work: () => T | Promise<T>) {
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  return { result, seconds: (performance.now() - start) / 1000, cpuSeconds: (user + system) / 1e6 };
}
