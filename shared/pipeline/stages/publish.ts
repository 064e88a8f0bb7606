import type { Alert } from '../../alerts/alert.ts';
import { byRank } from '../../alerts/finding.ts';
import { retire } from '../../alerts/life-cycle.ts';
import { batches } from '../../numbers/lists.ts';
import { together } from '../../sql/together.ts';
import { writeDocument } from '../../store/documents.ts';
import { type Day, formatDay } from '../../time/days.ts';
import type { Annotator } from '../annotator.ts';
import { addAdvice } from '../defence/annotator.ts';
import { addP2pAlerts } from '../flows/annotator.ts';
import { readHead } from '../head.ts';
import { type Run, stagingPrefix } from '../run.ts';
import type { SerialStage } from '../stage.ts';
import { alertsTable, findingsTable, nearMissesTable, retiredAlertsTable } from '../tables.ts';
import { applyTriage } from '../triage/annotator.ts';

const ANNOTATORS: Annotator[] = [addP2pAlerts, applyTriage, addAdvice];
const DAYS_AT_ONCE = 120;

/** How many alerts some published days have, and how many of those are new. */
export interface Published {
  alerts: number;
  newAlerts: number;
}

/** Turns the marked days' findings into alerts, and retires the alerts that they replace. */
export const publishStage: SerialStage = {
  name: 'publish',
  async work(run) {
    const { backlog, settings } = await readHead(run.store);
    for (const days of batches(backlog.publish, { maxItems: DAYS_AT_ONCE })) {
      const receipt = `${publishedPrefix(run)}${formatDay(days[0])}.json`;
      if (await run.store.stat(receipt)) continue;
      run.progress(`publishing alerts from ${formatDay(days[0])}`);
      await writeDocument(run.store, receipt, await publish(run, days, settings?.scoring ?? ''));
      if (days.at(-1) !== backlog.publish.at(-1)) return 'again';
    }
    return 'done';
  },
};

export function publishedPrefix(run: Run): string {
  return `${stagingPrefix(run)}published/`;
}

async function publish(run: Run, days: readonly Day[], settings: string): Promise<Published> {
  const { detector } = run.config;
  const findings = await findingsTable.read(run, days);
  let current = findings.map((finding): Alert => ({ ...finding, kind: 'path', detector, settings })).sort(byRank);
  for (const annotate of ANNOTATORS) current = await annotate(run, days, current);
  current.sort(byRank);

  const alerts = current.filter(({ standing }) => standing !== 'near-miss');
  const nearMisses = current.filter(({ standing }) => standing === 'near-miss');
  const [previousAlerts, previousNearMisses, retired] = await together([
    alertsTable.read(run, days),
    nearMissesTable.read(run, days),
    retiredAlertsTable.read(run, days),
  ]);
  // Retired first, or a killed run would lose them.
  await retiredAlertsTable.write(run, days, retire([...previousAlerts, ...previousNearMisses], retired, current));
  await together([alertsTable.write(run, days, alerts), nearMissesTable.write(run, days, nearMisses)]);

  const known = new Set(previousAlerts.map(({ id }) => id));
  const shown = alerts.filter(({ review }) => !review?.suppressedBy);
  return { alerts: shown.length, newAlerts: shown.filter(({ id }) => !known.has(id)).length };
}
