import { cpSync, rmSync } from 'node:fs';
import { formatCount } from '../../shared/text/phrases.ts';
import { columns } from '../../shared/text/terminal.ts';
import { timeHoptrace, timeProcess } from './measure.ts';

type Timing = ReturnType<typeof timeProcess>;

/** `HOPTRACE_BENCH_SCALE=0.1` runs a benchmark on a tenth of the people, hosts or files. */
export const scaled = (size: number) => Math.ceil(size * Number(process.env.HOPTRACE_BENCH_SCALE ?? 1));

/** Prints two timings, and the first as a multiple of the second. */
export function printBeside(title: string, ours: [string, Timing], other: [string, Timing], aim: string) {
  const row = ([name, { seconds, cpuSeconds, peakMb }]: [string, Timing]) => [
    `  ${name}`,
    `${seconds.toFixed(2)} s`,
    `${cpuSeconds.toFixed(2)} CPU-s`,
    `${formatCount(Math.round(peakMb))} MB`,
  ];
  const ratio = (of: 'seconds' | 'cpuSeconds') => `${(ours[1][of] / other[1][of]).toFixed(2)}x`;
  const rows = [row(ours), row(other), ['  ratio', ratio('seconds'), ratio('cpuSeconds'), '', `aim: ${aim}`]];
  console.log([title, ...columns(rows, [1, 2, 3])].join('\n'));
}

export const medianOfThree = (measure: () => Timing) =>
  [measure(), measure(), measure()].sort((a, b) => a.seconds - b.seconds)[1];

/** Times `hoptrace run` on a copy of the store, so that the same night can be run again. */
export function timeNight(logs: string, store: string) {
  return medianOfThree(() => {
    const copy = `${store}-copy`;
    rmSync(copy, { recursive: true, force: true });
    cpSync(store, copy, { recursive: true });
    return timeHoptrace('run', logs, '--store', copy);
  });
}

/** The least that any tool must do, as a process of its own: scan, filter and count each day's edges. */
export function timeBareScan(files: string) {
  const query = `
    CREATE TABLE edges AS SELECT epoch_ms(time) // 86400000 AS day, "user", src, dst, count(*) FROM read_parquet($1)
    WHERE success AND src <> dst AND NOT ends_with("user", '$') GROUP BY ALL`;
  const script = `
    const { DuckDBConnection } = require('@duckdb/node-api');
    DuckDBConnection.create().then((connection) => connection.run(process.argv[1], [process.argv[2]]))`;
  return timeProcess(process.execPath, ['-e', script, query, files]);
}
