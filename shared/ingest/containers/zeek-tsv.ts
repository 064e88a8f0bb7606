import { fileList } from '../../sql/quote.ts';
import { type Layout, selectList } from './container.ts';

/** Zeek's own table: `#fields` names the columns, `-` is unset, and nothing is quoted. */
export function zeekLayout(head: string): Layout {
  const names = /^#fields\t(.*)$/m.exec(head)?.[1].split('\t') ?? [];
  const cells = [...names, 'overflow'].map((_, at) => `f${at}`);
  return {
    container: 'Zeek TSV',
    shape: names.join('\t'),
    columns: names.map((name) => ({ name, type: 'VARCHAR' })),
    scan: ({ paths, wanted }) => {
      const values = wanted.map(({ name }) => `nullif(nullif(${cells[names.indexOf(name)]}, '-'), '(empty)')`);
      const flaw = `CASE WHEN ${cells.at(-1)} IS NOT NULL OR ${cells.at(-2)} IS NULL THEN 'malformed' END`;
      return `SELECT ${selectList(values, flaw)} FROM read_csv(${fileList(paths)},
        columns = {${cells.map((cell) => `${cell}: 'VARCHAR'`)}}, delim = '\t', quote = '', escape = '', header = false,
        auto_detect = false, strict_mode = false, null_padding = true, compression = 'none', hive_partitioning = false)
        WHERE NOT starts_with(f0, '#')`;
    },
  };
}
