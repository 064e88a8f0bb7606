import pMap from 'p-map';
import { digest } from '../text/digest.ts';
import { compareText } from '../text/phrases.ts';
import { compactTime } from '../time/days.ts';
import { readDocument } from './documents.ts';
import { STORE_CONCURRENCY, type Store, WriteConflict } from './store.ts';

/**
 * An append-only log of what people enter: verdicts, suppressions, responses. Each entry is an object of its own, named
 * by its content, so adding one needs no lease and adding it twice changes nothing.
 */
export class Journal<Entry extends { enteredAt: string }> {
  readonly #prefix: string;

  constructor(name: string) {
    this.#prefix = `journal/${name}/`;
  }

  async append(store: Store, entry: Entry): Promise<void> {
    try {
      await store.write(this.#keyOf(entry), JSON.stringify(entry), { version: undefined });
    } catch (error) {
      if (!(error instanceof WriteConflict)) throw error;
    }
  }

  /** Oldest first. Entries that the caller already has are not fetched again. */
  async read(store: Store, known: readonly Entry[] = []): Promise<Entry[]> {
    const held = new Map(known.map((entry) => [this.#keyOf(entry), entry]));
    const keys = (await store.list(this.#prefix)).map(({ key }) => key).sort(compareText);
    const fetch = async (key: string): Promise<Entry | undefined> => held.get(key) ?? readDocument<Entry>(store, key);
    return (await pMap(keys, fetch, { concurrency: STORE_CONCURRENCY })).filter((entry) => entry !== undefined);
  }

  #keyOf(entry: Entry): string {
    return `${this.#prefix}${compactTime(entry.enteredAt)}-${digest(entry)}.json`;
  }
}
