import { cpSync } from 'node:fs';
import { basename, join } from 'node:path';
import { smallCompany } from '../../support/company.ts';
import { scratchFolder } from '../../support/scratch.ts';

/** A company whose warm-up is in `logs`, and whose last days, with the attacks and one late day, are yet to arrive. */
export async function arrivingLogs() {
  const { files, inventory } = await smallCompany({ noise: 0, days: 32, attacks: ['targeted/none', 'targeted/none'] });
  const logs = scratchFolder();
  const later = [files[28], ...files.slice(30)];
  const copy = (some: string[]) => {
    for (const file of some) cpSync(file, join(logs, basename(file)));
  };
  cpSync(inventory, join(logs, 'inventory'), { recursive: true });
  copy(files.filter((file) => !later.includes(file)));
  return { logs, files, later, inventory, arrive: () => copy(later) };
}
