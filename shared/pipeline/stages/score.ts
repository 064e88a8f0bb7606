import { setImmediate as letOthersRun } from 'node:timers/promises';
import type { Finding } from '../../alerts/finding.ts';
import type { DayLogins } from '../../paths/login.ts';
import { readDocument, writeDocument } from '../../store/documents.ts';
import { type Day, formatDay, sortedDays } from '../../time/days.ts';
import { horizonOf, markForPublishing, readHead, updateHead } from '../head.ts';
import {
  dropCheckpointsBehind,
  dropCheckpointsFrom,
  type FrozenCheckpoint,
  latestCheckpoint,
  saveCheckpoint,
} from '../logins/checkpoints.ts';
import { condemnedLogins, flagCondemned } from '../logins/condemned.ts';
import { loadLogins, stretchesOf } from '../logins/load-logins.ts';
import { ScoringFold } from '../logins/scoring-fold.ts';
import { addOrigins, countByInput, type DailyEdge } from '../logins/trace-back.ts';
import { remark } from '../remarks.ts';
import { type Run, stagingPrefix } from '../run.ts';
import { givenInventory, INFERRED_INVENTORY_KEY } from '../saved-settings.ts';
import type { SerialStage } from '../stage.ts';
import { findingsTable, loginsTable } from '../tables.ts';

/** Less than this is too little for another stretch of days. */
const TIME_RESERVE_MS = 240_000;

/** Rolls the detector forward from the last checkpoint that new data has left standing. */
export const scoreStage: SerialStage = {
  name: 'score',
  async work(run) {
    const { store, config } = run;
    const { scoreFrom } = (await readHead(store)).backlog;
    if (scoreFrom === undefined) return 'done';
    await dropStaleCheckpointsOnce(run, scoreFrom);
    const checkpoint = await latestCheckpoint(store);
    const isAhead = (day: Day): boolean => checkpoint === undefined || day > checkpoint.day;
    const files = (await loginsTable.files(store)).filter(({ day }) => isAhead(day));
    const days = files.map(({ day }) => day);
    const emptied = (await findingsTable.days(store)).filter((day) => isAhead(day) && !days.includes(day));
    await markForPublishing(run, sortedDays([...days, ...emptied]));
    await findingsTable.remove(store, emptied);
    await updateHead(run, ({ lateDays }) => ({ lateDays: lateDays.filter((day) => !isAhead(day)) }));

    const fold = new ScoringFold(config, await givenInventory(store), checkpoint);
    // The next run most often starts from the last day or the one before; the others bound a replay of late data.
    const worthSaving = new Set([2, 8, config.lateHorizonDays + 2].map((fromEnd) => days.at(-fromEnd)));
    const stretches = stretchesOf(files);
    let loaded = await loadLogins(run, stretches[0] ?? [], fold.names);
    for (const [at, some] of stretches.entries()) {
      const last = some[some.length - 1];
      // DuckDB loads the next stretch on its own threads while this one is scored.
      const [next, scored] = await Promise.all([
        loadLogins(run, stretches[at + 1] ?? [], fold.names),
        scoreDays(run, fold, loaded, { worthSaving, lastDay: days[days.length - 1] }),
      ]);
      loaded = next;
      await saveScored(run, some, scored);
      const pausing = last !== days.at(-1) && run.timeLeftMs() < TIME_RESERVE_MS;
      if (pausing || last === days.at(-1)) await saveCheckpoint(store, fold.checkpoint(last));
      if (pausing) return 'again';
    }

    await writeDocument(store, INFERRED_INVENTORY_KEY, fold.detector.inventory());
    await updateHead(run, () => ({ newestDay: fold.warmUp?.newestDay, learnedDays: fold.warmUp?.learnedDays ?? 0 }));
    await dropCheckpointsBehind(store, horizonOf(await readHead(store), run));
    return 'done';
  },
};

export function automationPrefix(run: Run): string {
  return `${stagingPrefix(run)}automation/`;
}

/** The checkpoints that this run has written since are good, and a later worker carries on from them. */
async function dropStaleCheckpointsOnce(run: Run, from: Day): Promise<void> {
  const marker = `${stagingPrefix(run)}scoring-started.json`;
  if (await readDocument(run.store, marker)) return;
  await dropCheckpointsFrom(run.store, from);
  await writeDocument(run.store, marker, true);
}

interface Landmarks {
  worthSaving: ReadonlySet<Day | undefined>;
  lastDay: Day;
}

interface Scored {
  findings: Finding[];
  automation: DailyEdge[];
  checkpoints: FrozenCheckpoint[];
}

async function scoreDays(
  run: Run,
  fold: ScoringFold,
  days: Iterable<DayLogins>,
  { worthSaving, lastDay }: Landmarks,
): Promise<Scored> {
  const condemned = await condemnedLogins(run.store);
  const scored: Scored = { findings: [], automation: [], checkpoints: [] };
  for (const logins of days) {
    const { day } = logins;
    run.progress(`scoring ${formatDay(day)}, on the way to ${formatDay(lastDay)}`);
    flagCondemned(logins, condemned, fold.names);
    const result = fold.score(logins);
    for (const finding of result.findings) scored.findings.push(finding);
    for (const edge of result.automation ?? []) scored.automation.push({ ...edge, day });
    if (day === lastDay) await remark(run, 'info', ...result.remarks.map((text) => `${formatDay(day)}: ${text}`));
    if (worthSaving.has(day)) scored.checkpoints.push(fold.checkpoint(day));
    await letOthersRun();
  }
  return scored;
}

async function saveScored(run: Run, days: Day[], { findings, automation, checkpoints }: Scored): Promise<void> {
  await addOrigins(run, findings);
  await findingsTable.write(run, days, findings);
  const automated = await countByInput(run, automation);
  await writeDocument(run.store, `${automationPrefix(run)}${formatDay(days[0])}.json`, automated);
  // A checkpoint promises that the findings up to its day are stored.
  for (const checkpoint of checkpoints) await saveCheckpoint(run.store, checkpoint);
}
