import { type QTableRow, qTableRows } from '../../defence/incident/q-table.ts';
import { formatDay, parseDay, sortedDays } from '../../time/days.ts';
import { readHead } from '../head.ts';
import { remark } from '../remarks.ts';
import type { SerialStage } from '../stage.ts';
import { edgesTable } from '../tables.ts';
import { updateExperience } from './experience.ts';
import { GRAPH_DAYS, periodOf, periodStart } from './periods.ts';
import { qTablesTable } from './tables.ts';

/** Learns from what followed each response, and writes the Q-tables of every period that has a day to publish. */
export const qTablesStage: SerialStage = {
  name: 'defence',
  async work(run) {
    const { store } = run;
    const { newestDay = Number.NEGATIVE_INFINITY } = await readHead(store);
    const loggedDays = (await edgesTable.days(store)).filter((day) => day <= newestDay);
    const steps = await updateExperience(run, loggedDays);

    const changed = new Set((await readHead(store)).backlog.publish.map(periodStart));
    const starts = sortedDays(loggedDays.map(periodStart)).filter(
      (start) => changed.has(start) && loggedDays[GRAPH_DAYS - 1] < start,
    );
    const rows: QTableRow[] = [];
    for (const start of starts) {
      run.progress(`rehearsing attacks on the login graph of ${formatDay(start)}`);
      const period = await periodOf(run, start);
      for (const day of period.editions(steps)) rows.push(...qTableRows(period.playbookOn(day, steps), day));
    }
    const outdated = (await qTablesTable.days(store)).filter((day) => changed.has(periodStart(day)));
    await qTablesTable.write(run, sortedDays([...outdated, ...rows.map(({ day }) => parseDay(day))]), rows);

    const newest = rows.at(-1);
    if (newest && !newest.converged) {
      await remark(run, 'warning', `The Q-tables of ${newest.day} did not converge, so the advice is approximate.`);
    }
    return 'done';
  },
};
