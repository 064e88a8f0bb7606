import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Alert } from '../../shared/alerts/alert.ts';
import { hopKey } from '../../shared/alerts/life-cycle.ts';
import { groupBy } from '../../shared/numbers/lists.ts';
import { formatDay, parseDay } from '../../shared/time/days.ts';
import { jsonLines } from '../support/cli.ts';
import { referencePath } from '../support/reference.ts';
import { benchFolder, timeHoptrace, timeProcess } from './measure.ts';

// Judges the first 50 scored alerts of a world from its list of attacks, and scores the later days without and with
// those verdicts. HOPTRACE_WORLDS and HOPTRACE_DETECTORS take comma-separated lists; a world is a name or a folder.
const VERDICTS = 50;

type Planted = Record<'attack' | 'time' | 'user' | 'src' | 'dst', string>;

for (const name of (process.env.HOPTRACE_WORLDS ?? 'messy,calm').split(',')) {
  const world = name.includes('/') ? name : referencePath('data/worlds', name);
  for (const detector of (process.env.HOPTRACE_DETECTORS ?? 'campaigns,hopper').split(',')) {
    console.log(`\n${name}, ${detector}`);
    compare(world, detector);
  }
}

function compare(world: string, detector: string) {
  const store = benchFolder();
  const list = (...flags: string[]): Alert[] =>
    jsonLines(timeHoptrace('alerts', '--store', store, '--format', 'jsonl', ...flags).stdout);
  const run = () => {
    timeHoptrace(
      'run',
      join(world, 'logins'),
      '--inventory',
      join(world, 'inventory'),
      '--store',
      store,
      '--detector',
      detector,
    );
    return list();
  };
  const planted = parse<Planted>(readFileSync(join(world, 'attacks.csv')), { columns: true });
  const attackLogins = new Set(planted.map(hopKey));
  const { scoredFrom, scoredTo } = JSON.parse(readFileSync(join(world, 'world.json'), 'utf8'));

  const before = run();
  const unbudgeted = [...before, ...list('--near-misses')];
  const judged = before.filter(({ day }) => day >= scoredFrom).slice(0, VERDICTS);
  const verdictOn = ({ hops }: Alert) => (hops.some((hop) => attackLogins.has(hopKey(hop))) ? 'malicious' : 'benign');
  mkdirSync(join(store, 'verdicts'));
  writeFileSync(
    join(store, 'verdicts/first.csv'),
    ['alert,verdict', ...judged.map((a) => `${a.id},${verdictOn(a)}`)].join('\n'),
  );
  const after = run();

  const laterFrom = formatDay(parseDay(judged[VERDICTS - 1].day) + 1);
  const later = laterWorld(planted, laterFrom, scoredTo);
  const malicious = judged.filter((alert) => verdictOn(alert) === 'malicious').length;
  const { remarks } = JSON.parse(readFileSync(join(store, 'runs/latest.json'), 'utf8'));
  console.log(`${malicious} malicious and ${VERDICTS - malicious} benign; scored from ${laterFrom} to ${scoredTo}`);
  console.log(remarks.find(({ text }: { text: string }) => text.startsWith('Learning'))?.text);
  const share = Math.min(score(later, before).foundPercent, score(later, after).foundPercent);
  const row = (alerts: Alert[]) => {
    const { attacks, foundPercent, falsePerDay } = score(later, alerts);
    return {
      attacks,
      'found %': foundPercent,
      'false a day': falsePerDay,
      [`false a day at ${share}%`]: costOf(share, later, alerts),
    };
  };
  console.table({
    'no verdicts': row(before),
    'no verdicts, near misses too': row(unbudgeted),
    '50 verdicts': row(after),
  });
}

/** The false alerts a day met in reading down the ranking until a share of the attacks is found. */
function costOf(share: number, world: string, alerts: Alert[]) {
  const scores = [...new Set(alerts.map(({ score }) => score))].sort((a, b) => b - a);
  const downTo = (rank: number) =>
    score(
      world,
      alerts.filter((alert) => alert.score >= scores[rank]),
    );
  let [low, high] = [0, scores.length - 1];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (downTo(middle).foundPercent >= share) high = middle;
    else low = middle + 1;
  }
  return downTo(high).falsePerDay;
}

/** The world's later days, with the attacks that are still under way or yet to come. */
function laterWorld(planted: Planted[], scoredFrom: string, scoredTo: string) {
  const folder = benchFolder();
  const attacks = [...groupBy(planted, ({ attack }) => attack).values()];
  const rows = attacks.filter((hops) => hops.some(({ time }) => time >= scoredFrom)).flat();
  writeFileSync(join(folder, 'attacks.csv'), [Object.keys(planted[0]), ...rows.map(Object.values)].join('\n'));
  writeFileSync(join(folder, 'world.json'), JSON.stringify({ scoredFrom, scoredTo }));
  return folder;
}

function score(world: string, alerts: Alert[]): Record<'attacks' | 'foundPercent' | 'falsePerDay', number> {
  const lines = alerts.map((alert) => JSON.stringify(alert)).join('\n');
  return JSON.parse(
    timeProcess(process.execPath, [referencePath('yardstick/score.mjs'), world, '--json'], lines).stdout,
  );
}
