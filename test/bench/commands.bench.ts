import { join } from 'node:path';
import { columns } from '../../shared/text/terminal.ts';
import { jsonLines } from '../support/cli.ts';
import { medianOfThree, scaled } from './beside.ts';
import { benchFolder, timeHoptrace, timeProcess } from './measure.ts';

// The commands that no other benchmark times, on a company of the usual size and on one of ten times that.
const SIZES = [scaled(600), scaled(6000)];

const cell = ({ seconds, peakMb }: { seconds: number; peakMb: number }) =>
  `${seconds.toFixed(2)} s, ${Math.round(peakMb)} MB`;

function timeCommands(people: number) {
  const folder = benchFolder();
  const [company, store] = [join(folder, 'company'), join(folder, 'store')];
  const logs = join(company, 'logins');
  const timings = new Map<string, ReturnType<typeof timeHoptrace>>();
  const time = (name: string, ...args: string[]) => timings.set(name, timeHoptrace(...name.split(' '), ...args));
  time('simulate', company, '--people', `${people}`, '--days', '45', '--attacks', '20', '--seed', '9003');
  time('inspect', logs);
  time('run', logs, '--inventory', join(company, 'inventory'), '--store', store);
  time('alerts --format jsonl', '--store', store);
  const [{ id, person }] = jsonLines(timings.get('alerts --format jsonl')?.stdout ?? '');
  time('explain', id, '--store', store);
  time('explain --account', person, '--store', store);
  time('report', '--store', store);
  time('respond', id, 'reset', '--store', store);
  time('status', '--store', store);
  time('inventory', join(folder, 'draft'), '--store', store);
  time('evaluate', '--store', store);
  return timings;
}

const [usual, large] = SIZES.map(timeCommands);
const rows = [...usual].map(([name, timing]) => [name, cell(timing), cell(large.get(name) ?? timing)]);
console.log(columns([['45 days of', ...SIZES.map((people) => `${people} people`)], ...rows], [1, 2]).join('\n'));

const alone = {
  'node, doing nothing': () => timeProcess(process.execPath, ['-e', '']),
  '--help (the aim is 0.15 s)': () => timeHoptrace('--help'),
  demo: () => timeHoptrace('demo'),
};
console.log(columns(Object.entries(alone).map(([name, work]) => [name, cell(medianOfThree(work))])).join('\n'));
