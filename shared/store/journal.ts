import { digest } from '../text/digest.ts';
import { readDocuments } from './documents.ts';
import { type Store, WriteConflict } from './store.ts';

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
    const key = `${this.#prefix}${new Date(entry.enteredAt).toISOString().replace(/\W/g, '')}-${digest(entry)}.json`;
    try {
      await store.write(key, JSON.stringify(entry), { version: undefined });
    } catch (error) {
      if (!(error instanceof WriteConflict)) throw error;
    }
  }

  /** Oldest first. */
  read(store: Store): Promise<Entry[]> {
    return readDocuments<Entry>(store, this.#prefix);
  }
}
