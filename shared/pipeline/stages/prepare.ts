import manifest from '../../../package.json' with { type: 'json' };
import { readInventory } from '../../ingest/read-inventory.ts';
import type { Inventory } from '../../inventory/inventory.ts';
import { writeDocument } from '../../store/documents.ts';
import { digest } from '../../text/digest.ts';
import { parseDay } from '../../time/days.ts';
import { type Backlog, type Head, readHead, updateHead, widenBacklog } from '../head.ts';
import { fetchInputs, listInputs } from '../inputs/inputs.ts';
import { observedDays } from '../logins/observations.ts';
import { remark } from '../remarks.ts';
import type { Run } from '../run.ts';
import { CONFIG_KEY, GIVEN_INVENTORY_KEY, givenInventory } from '../saved-settings.ts';
import type { SerialStage } from '../stage.ts';
import { alertsTable, findingsTable } from '../tables.ts';

type Settings = NonNullable<Head['settings']>;

/** Reads the inventory, and notes what a change of inventory, configuration or release has made stale. */
export const prepareStage: SerialStage = {
  name: 'prepare',
  needs: ['logs'],
  async work(run) {
    const { store, config, request } = run;
    const before = (await readHead(store)).settings;
    const inventory = await currentInventory(run);
    const settings = fingerprints(run, inventory);
    const stale = before ? await staleWork(run, before, settings) : {};
    const replay = { scoreFrom: request.replayFrom === undefined ? undefined : parseDay(request.replayFrom) };
    await updateHead(run, ({ backlog }) => ({ settings, backlog: widenBacklog(widenBacklog(backlog, stale), replay) }));
    await writeDocument(store, GIVEN_INVENTORY_KEY, inventory);
    await writeDocument(store, CONFIG_KEY, config);
    return 'done';
  },
};

async function currentInventory({ store, sql, config, request }: Run): Promise<Inventory> {
  if (request.inventory === undefined) return givenInventory(store);
  const inputs = await listInputs([request.inventory]);
  return sql.inFolder(async (folder) => readInventory(sql, await fetchInputs(inputs, folder), config.identity));
}

function fingerprints({ config }: Run, inventory: Inventory): Settings {
  const cleaning = digest([config.identity, inventory]);
  // A checkpoint is only a cache, so a new release rebuilds it rather than migrating it.
  const scoring = digest([cleaning, config.input, config.detector, config.budget, manifest.version]);
  return { cleaning, scoring, publishing: digest([config.flows, config.defence, config.triage]) };
}

async function staleWork(run: Run, before: Settings, now: Settings): Promise<Partial<Backlog>> {
  const stale: Partial<Backlog> = {};
  if (now.cleaning !== before.cleaning) stale.clean = await observedDays(run.store);
  if (now.publishing !== before.publishing) {
    stale.publish = [...(await findingsTable.days(run.store)), ...(await alertsTable.days(run.store))];
  }
  if (now.scoring !== before.scoring) {
    stale.scoreFrom = 0;
    await remark(
      run,
      'info',
      'The inventory, the configuration or the release changed, so every day was scored again.',
    );
  }
  return stale;
}
