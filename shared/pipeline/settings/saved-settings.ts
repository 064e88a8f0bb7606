import { type Inventory, NO_INVENTORY } from '../../inventory/inventory.ts';
import { readDocument } from '../../store/documents.ts';
import type { Store } from '../../store/store.ts';
import { type Config, parseConfig } from './config.ts';

export const CONFIG_KEY = 'settings/config.json';
export const GIVEN_INVENTORY_KEY = 'settings/inventory.json';
export const INFERRED_INVENTORY_KEY = 'settings/inferred-inventory.json';

/** The configuration of the latest run. */
export async function savedConfig(store: Store): Promise<Config> {
  return parseConfig((await readDocument(store, CONFIG_KEY)) ?? {}, store.address(CONFIG_KEY));
}

/** The inventory that the user last gave. */
export async function givenInventory(store: Store): Promise<Inventory> {
  return (await readDocument<Inventory>(store, GIVEN_INVENTORY_KEY)) ?? NO_INVENTORY;
}

/** What the detector believed after the last day that it scored. */
export async function inferredInventory(store: Store): Promise<Inventory> {
  return (await readDocument<Inventory>(store, INFERRED_INVENTORY_KEY)) ?? NO_INVENTORY;
}
