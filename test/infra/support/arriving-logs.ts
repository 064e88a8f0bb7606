import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { runPipeline } from '../../../shared/pipeline/local-runner.ts';
import { smallCompany } from '../../support/company.ts';
import { storedAlerts } from '../../support/logins.ts';
import { scratchFolder } from '../../support/scratch.ts';

/** A company whose history is in `logs`, and whose last days, with the attacks and one late day, are yet to arrive. */
export async function arrivingLogs() {
  const { files, inventory } = await smallCompany({ noise: 0, days: 35, attacks: ['targeted/none', 'targeted/none'] });
  const logs = scratchFolder();
  const later = [files[29], ...files.slice(31)];
  const copy = (some: string[]) => {
    for (const file of some) cpSync(file, join(logs, basename(file)));
  };
  cpSync(inventory, join(logs, 'inventory'), { recursive: true });
  copy(files.filter((file) => !later.includes(file)));
  return { logs, files, later, inventory, arrive: () => copy(later) };
}

/** What one run on a laptop makes of the logs. */
export async function alertsOnALaptop(logs: string) {
  const store = scratchFolder();
  await runPipeline({ logs: [logs], store });
  return storedAlerts(store);
}
