import { readFileSync } from 'node:fs';
import { DuckDBDataChunk, type DuckDBValue } from '@duckdb/node-api';
import { CompressionType, compressionRegistry, DataType, type Field, tableFromIPC, type Vector } from 'apache-arrow';
import { decompress as unzstd } from 'fzstd';
import lz4 from 'lz4js';
import { type Column, type Layout, selectList } from './container.ts';

compressionRegistry.set(CompressionType.ZSTD, { decode: (bytes) => unzstd(bytes) });
compressionRegistry.set(CompressionType.LZ4_FRAME, { decode: (bytes) => lz4.decompress(bytes) });

const CHUNK_ROWS = 2048;
let tablesMade = 0;

/** Arrow IPC, as a file or a stream. DuckDB cannot read it, so the wanted columns are copied into a table. */
export function arrowLayout(path: string): Layout {
  const columns = tableFromIPC(readFileSync(path)).schema.fields.flatMap((field) => leaves([field.name], field));
  return {
    container: 'Arrow',
    shape: JSON.stringify(columns),
    columns,
    scan: async ({ sql, paths, wanted }) => {
      const name = `arrow_${tablesMade++}`;
      const stored = wanted.map(({ type }, at) => `f${at} ${type.startsWith('TIMESTAMP') ? 'DOUBLE' : type}`);
      await sql.run(`CREATE TABLE ${name} (file_index INTEGER, ${stored})`);
      const appender = await sql.connection.createAppender(name);
      const types = Array.from({ length: appender.columnCount }, (_, at) => appender.columnType(at));
      for (const [index, each] of paths.entries()) {
        const table = tableFromIPC(readFileSync(each));
        const vectors = wanted.map(({ keys = [] }) =>
          keys.slice(1).reduce((vector, key) => vector.getChild(key) as Vector, table.getChild(keys[0]) as Vector),
        );
        for (let start = 0; start < table.numRows; start += CHUNK_ROWS) {
          const rows = Math.min(CHUNK_ROWS, table.numRows - start);
          const chunk = DuckDBDataChunk.create(types, rows);
          chunk.setColumns([
            Array(rows).fill(index),
            ...vectors.map((vector, at) => [...vector.slice(start, start + rows)].map((v) => plain(v, wanted[at]))),
          ]);
          appender.appendDataChunk(chunk);
        }
      }
      appender.closeSync();
      const values = wanted.map(({ type }, at) =>
        type.startsWith('TIMESTAMP') ? `epoch_ms(floor(f${at})::BIGINT)::${type}` : `f${at}`,
      );
      return `SELECT ${selectList(values)} FROM ${name}`;
    },
  };
}

function plain(value: unknown, { type }: Column): DuckDBValue {
  if (value === null || type === 'BOOLEAN') return value as DuckDBValue;
  return type === 'VARCHAR' ? String(value) : Number(value);
}

function leaves(keys: string[], { type }: Field): Column[] {
  if (DataType.isStruct(type)) return type.children.flatMap((child) => leaves([...keys, child.name], child));
  return [{ name: keys.join('.'), type: typeOf(type), keys }];
}

function typeOf(type: DataType): string {
  if (DataType.isTimestamp(type)) return type.timezone ? 'TIMESTAMP WITH TIME ZONE' : 'TIMESTAMP';
  if (DataType.isBool(type)) return 'BOOLEAN';
  return DataType.isInt(type) || DataType.isFloat(type) ? 'DOUBLE' : 'VARCHAR';
}
