import { KIND } from '../kinds.ts';
import { AS_THEY_COME, type Layout, selectList, textColumns } from './container.ts';
import { readCells } from './delimited.ts';

/** Zeek's own table: `#fields` names the columns, `-` is unset, and nothing is quoted. */
export function zeekLayout(head: string): Layout {
  const names = /^#fields\t(.*)$/m.exec(head)?.[1].split('\t') ?? [];
  return {
    container: 'Zeek TSV',
    shape: names.join('\t'),
    columns: textColumns(names),
    sequential: true,
    scan: ({ paths, wanted }) => {
      const cells = wanted.map(({ name }) => `f${names.indexOf(name)}`);
      const values = cells.map((cell) => `CASE WHEN ${cell} <> '-' AND ${cell} <> '(empty)' THEN ${cell} END`);
      const flaw = `CASE WHEN overflow IS NOT NULL OR f${names.length - 1} IS NULL THEN ${KIND.malformed} END`;
      return `SELECT ${selectList(values, AS_THEY_COME, flaw)}
        FROM ${readCells(paths, names.length, `delim = '\t', quote = '', escape = ''`)} WHERE NOT starts_with(f0, '#')`;
    },
  };
}
