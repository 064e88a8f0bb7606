import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { literal } from '../../shared/sql/quote.ts';
import { Sql } from '../../shared/sql/sql.ts';
import { columns } from '../../shared/text/terminal.ts';
import { referencePath } from '../support/reference.ts';
import { benchFolder, PYTHON, timeHoptrace, timeProcess } from './measure.ts';

const PEER = join(import.meta.dirname, 'flows-peer.py');
const PEER_LIMIT_SECONDS = Number(process.env.HOPTRACE_PEER_SECONDS ?? 45);
const PEER_SLICE = 100_000;

const folder = benchFolder();
const real = referencePath('data', 'flows', 'vpn', 'train.parquet');
const labels = referencePath('data', 'flows', 'vpn', 'labels', '200-0.csv');
const tableOf = (count: number) => join(folder, `${count}.parquet`);

// The real flows, followed by copies in which each value is off by up to 2%.
await Sql.using(async (sql) => {
  await sql.run(`CREATE TABLE real AS FROM ${literal(real)}; SELECT setseed(0.1)`);
  const [{ size }] = await sql.rows<{ size: number }>('SELECT count(*)::INTEGER AS size FROM real');
  for (const count of [PEER_SLICE, 200_000, 1_000_000, 2_000_000]) {
    await sql.run(`COPY (
      SELECT n AS id, (COLUMNS(* EXCLUDE (id, n)) * if(n = id, 1, 0.98 + 0.04 * random()))::FLOAT
      FROM range(${count}) AS numbers(n) JOIN real ON id = n % ${size} ORDER BY n
    ) TO ${literal(tableOf(count))}`);
  }
});

const rows = [['', 'seconds', 'CPU seconds', 'peak MB']];
function timed(name: string, ...args: string[]) {
  const usage = timeHoptrace('flows', ...args, '--model', join(folder, 'model'));
  rows.push([name, usage.seconds.toFixed(1), usage.cpuSeconds.toFixed(1), usage.peakMb.toFixed(0)]);
  return usage;
}
timed('train on 2 M flows', 'train', tableOf(2_000_000), '--labels', labels);
const training = timed('train on 200,000 flows', 'train', tableOf(200_000), '--labels', labels);
timed('train on 12,610 flows', 'train', real, '--labels', labels);
const classifying = timed('classify 1 M flows', 'classify', tableOf(1_000_000), '--format', 'jsonl');
console.log(columns(rows, [1, 2, 3]).join('\n'));

if (PYTHON) {
  const start = performance.now();
  const { signal, status, stderr } = spawnSync(PYTHON, [PEER, 'speed', tableOf(200_000), labels, real], {
    timeout: 1000 * PEER_LIMIT_SECONDS,
  });
  if (status) throw new Error(`The peer failed: ${stderr}`);
  const seconds = (performance.now() - start) / 1000;
  const atLeast = signal ? 'over ' : '';
  console.log(
    `LabelSpreading + SVC on 200,000 flows: ${atLeast}${seconds.toFixed(0)} s, ${atLeast}${(seconds / training.seconds).toFixed(1)}x ours`,
  );
  // Both classify with a model of the small table. Its time is linear in the rows.
  const perMillion =
    (Number(timeProcess(PYTHON, [PEER, 'speed', real, labels, tableOf(PEER_SLICE)]).stdout) * 1e6) / PEER_SLICE;
  console.log(
    `SVC.predict alone, scaled up from ${PEER_SLICE} flows to 1 M: ${perMillion.toFixed(0)} CPU seconds, ` +
      `${(perMillion / classifying.cpuSeconds).toFixed(1)}x our whole command`,
  );
}
