import type { Sql } from '../../sql/sql.ts';

export interface Column {
  /** As the file spells it. A nested field's names are joined by dots. */
  name: string;
  /** DuckDB's name for the type. Text containers give only VARCHAR. */
  type: string;
  /** The keys that lead to it, in containers that nest. */
  keys?: string[];
}

/** How a file's rows are laid out. Files of equal `shape` can be scanned in one query. */
export interface Layout {
  container: 'Parquet' | 'Arrow' | 'JSON' | 'CSV' | 'Zeek TSV' | 'event XML' | 'syslog';
  shape: string;
  columns: Column[];
  /** Whether rows may hold fields that `columns`, which comes from the first rows, lacks. */
  openEnded?: boolean;
  /** Whether `scan` gives `file_row_number`. If not, it gives the rows in order. */
  numbered?: boolean;
  /**
   * A query that gives `file_index`, the wanted columns as `c0`, `c1` and so on, and `flaw`: NULL, `'blank'` for a
   * row that holds no data, or `'malformed'`.
   */
  scan(request: ScanRequest): string | Promise<string>;
}

export interface ScanRequest {
  sql: Sql;
  paths: string[];
  wanted: Column[];
}

/** The select list that `Layout.scan` promises. */
export function selectList(values: string[], flaw = 'NULL::VARCHAR'): string {
  return ['file_index', `${flaw} AS flaw`, ...values.map((value, at) => `${value} AS c${at}`)].join(', ');
}
