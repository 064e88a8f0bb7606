import pMap from 'p-map';
import { compareText } from '../text/phrases.ts';
import { STORE_CONCURRENCY, type Store } from './store.ts';

/** Reads JSON that hoptrace itself wrote. */
export async function readDocument<T>(store: Store, key: string): Promise<T | undefined> {
  const found = await store.read(key);
  return found && parseDocument<T>(found.bytes);
}

export async function writeDocument(store: Store, key: string, document: unknown): Promise<void> {
  await store.write(key, JSON.stringify(document));
}

/** Every document under a prefix, in key order. */
export async function readDocuments<T>(store: Store, prefix: string): Promise<T[]> {
  const keys = (await store.list(prefix)).map(({ key }) => key).sort(compareText);
  const documents = await pMap(keys, (key) => readDocument<T>(store, key), { concurrency: STORE_CONCURRENCY });
  return documents.filter((document) => document !== undefined);
}

export function parseDocument<T>(bytes: Uint8Array): T {
  return JSON.parse(new TextDecoder().decode(bytes));
}

export async function removeAll(store: Store, keys: readonly string[]): Promise<void> {
  await pMap(keys, (key) => store.remove(key), { concurrency: STORE_CONCURRENCY });
}
