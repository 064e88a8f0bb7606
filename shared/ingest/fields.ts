import type { Column, Layout } from './containers/container.ts';
import type { Value } from './times.ts';

/**
 * A file's fields as a log format sees them, whatever the container. Names match without regard to case, nesting or
 * punctuation, so `id.orig_h` finds `id_orig_h`. It notes which columns were asked for, and only those are scanned.
 */
export class Fields {
  readonly wanted: Column[] = [];
  readonly #layout: Layout;
  readonly #columns = new Map<string, Column[]>();

  constructor(layout: Layout) {
    this.#layout = layout;
    for (const column of layout.columns) {
      const key = fold(column.name);
      this.#columns.set(key, [...(this.#columns.get(key) ?? []), column]);
    }
  }

  get names(): string[] {
    return this.#layout.columns.map(({ name }) => name);
  }

  /** Whether the file has any of the names. */
  has(...names: string[]): boolean {
    return names.some((name) => this.#columns.has(fold(name)));
  }

  /** The first of the names that the file has, in its own type. */
  value(...names: string[]): Value {
    const columns = this.#find(names.find((name) => this.has(name)) ?? names[0]);
    const type = columns[0]?.type ?? 'VARCHAR';
    return { sql: firstOf(columns.map((column) => this.#want(column))), type };
  }

  /** The first of the names that has a value in the row, as text. */
  text(...names: string[]): string {
    return firstOf(names.flatMap((name) => this.#find(name)).map((column) => `${this.#want(column)}::VARCHAR`));
  }

  #find(name: string): Column[] {
    const found = this.#columns.get(fold(name)) ?? [];
    if (!this.#layout.openEnded) return [found.find((column) => column.name === name) ?? found.slice(0, 1)].flat();
    // Later rows may hold a field that the first ones lack, either nested or as one dotted key.
    return found.length > 0 ? found : [name.split('.'), [name]].map((keys) => ({ name, type: 'VARCHAR', keys }));
  }

  #want(column: Column): string {
    const identity = ({ name, keys }: Column): string => keys?.join('\0') ?? name;
    const at = this.wanted.findIndex((other) => identity(other) === identity(column));
    return `c${at < 0 ? this.wanted.push(column) - 1 : at}`;
  }
}

function fold(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
}

function firstOf(values: string[]): string {
  const distinct = [...new Set(values)];
  return distinct.length > 1 ? `coalesce(${distinct.join(', ')})` : (distinct[0] ?? 'NULL::VARCHAR');
}
