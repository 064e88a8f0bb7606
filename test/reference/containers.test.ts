import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { describe, expect, it } from 'vitest';
import { openTable } from '../../shared/ingest/table.ts';
import { sql } from '../ingest/reading.ts';
import { referencePath } from '../support/reference.ts';

const filesIn = (folder: string, pattern: RegExp) =>
  readdirSync(referencePath('data/formats', folder), { recursive: true, encoding: 'utf8' }).filter((name) =>
    pattern.test(name),
  );

async function decode(path: string) {
  const { relation, columns } = await openTable(sql, { name: path, path });
  const asText = columns.map(({ type }, at) => {
    const column = `#${at + 1}`;
    if (type.startsWith('TIMESTAMP')) return `try(epoch_us(${column}))::VARCHAR`;
    return type === 'BLOB' ? `hex(${column})` : `${column}::VARCHAR`;
  });
  const rows = (await sql.connection.runAndReadAll(`SELECT ${asText} FROM ${relation}`)).getRows() as (
    | string
    | null
  )[][];
  return { names: columns.map(({ name }) => name), rows };
}

describe('Apache parquet-testing', () => {
  const pathOf = (name: string) => referencePath('data/formats/parquet-testing', name);
  /** DuckDB itself cannot read these. */
  const REFUSED: Record<string, RegExp> = {
    'byte_stream_split_extended.gzip.parquet': /BYTE_STREAM_SPLIT encoding is only supported for FLOAT or DOUBLE/,
    'hadoop_lz4_compressed.parquet': /Unsupported compression codec "LZ4"/,
    'non_hadoop_lz4_compressed.parquet': /Unsupported compression codec "LZ4"/,
  };

  it.each(filesIn('parquet-testing', /\.parquet$/))('%s', async (name) => {
    if (REFUSED[name]) return expect(decode(pathOf(name))).rejects.toThrow(REFUSED[name]);
    const [{ rows }] = await sql.rows<{ rows: number }>(
      `SELECT sum(DISTINCT row_group_id * 1e9 + row_group_num_rows) % 1e9 AS "rows" FROM parquet_metadata('${pathOf(name)}')`,
    );
    expect((await decode(pathOf(name))).rows).toHaveLength(rows);
  });

  it.each(filesIn('parquet-testing', /_expect\.csv$/))('has the values in %s', async (name) => {
    const expected = parse(readFileSync(pathOf(name)), {
      from: 2,
      cast: (value, { quoting }) => (value || quoting ? value : null),
    });
    expect((await decode(pathOf(name.replace('_expect.csv', '.parquet')))).rows).toEqual(expected);
    const asText = (rows: (string | null)[][]) => rows.map((row) => row.map((value) => value ?? ''));
    expect(asText((await decode(pathOf(name))).rows)).toEqual(asText(expected));
  });

  it("has Spark's INT96 times", async () => {
    const { rows } = await decode(pathOf('int96_from_spark.parquet'));
    expect(rows.flat().slice(0, 5)).toEqual([
      '1704141296123456',
      '1704070800000000',
      '253402225200000000',
      '1735599600000000',
      null,
    ]);
  });
});

// biome-ignore lint/suspicious/noExplicitAny: Arrow's integration JSON has a different shape for every type
type Json = any;

/** One value of a column in Arrow's integration JSON. */
function valueAt(field: Json, column: Json, row: number, dictionaries: Json[]): Json {
  const { name, unit, listSize, scale } = field.type;
  if (name === 'null' || !column.VALIDITY[row]) return null;
  if (field.dictionary) {
    const entries = dictionaries.find(({ id }) => id === field.dictionary.id).data.columns[0];
    return valueAt({ ...field, dictionary: undefined }, entries, Number(column.DATA[row]), dictionaries);
  }
  const child = (at: number, index: number) => valueAt(field.children[at], column.children[at], index, dictionaries);
  if (name === 'struct')
    return Object.fromEntries(field.children.map((each: Json, at: number) => [each.name, child(at, row)]));
  if (field.children.length > 0) {
    const [start, end] = listSize ? [row * listSize, (row + 1) * listSize] : column.OFFSET.slice(row, row + 2);
    const items = Array.from({ length: end - start }, (_, at) => child(0, start + at));
    return name === 'map' ? Object.fromEntries(items.map((entry) => Object.values(entry))) : items;
  }
  if (name.endsWith('view')) {
    const { INLINED, SIZE, OFFSET, BUFFER_INDEX } = column.VIEWS[row];
    const hex = column.VARIADIC_DATA_BUFFERS[BUFFER_INDEX]?.slice(2 * OFFSET, 2 * (OFFSET + SIZE));
    return INLINED ?? (name === 'utf8view' ? Buffer.from(hex, 'hex').toString() : hex);
  }
  const value = column.DATA[row];
  if (name === 'decimal') return `${value}e${-scale}`;
  if (name !== 'timestamp' && name !== 'date') return value;
  const nanoseconds = { DAY: 86_400e9, SECOND: 1e9, MILLISECOND: 1e6, MICROSECOND: 1e3, NANOSECOND: 1 }[unit as string];
  return String((BigInt(value) * BigInt(nanoseconds as number)) / 1000n);
}

describe('Apache arrow-testing', () => {
  it.each(filesIn('arrow-testing', /\.(arrow_file|stream)$/))('%s', async (name) => {
    const path = referencePath('data/formats/arrow-testing', name);
    if (name.includes('bigendian')) return expect(decode(path)).rejects.toThrow(/big-endian/);
    const text = gunzipSync(readFileSync(join(path.replace(/\.\w+$/, '.json.gz')))).toString();
    const { schema, batches, dictionaries } = JSON.parse(text.replace(/(?<=[[,\s])-?\d{16,}(?=[,\s\]])/g, '"$&"'));
    const { names, rows } = await decode(path);
    const records = batches.flatMap(({ count, columns }: Json) =>
      Array.from({ length: count }, (_, row) =>
        Object.fromEntries(
          schema.fields.map((field: Json, at: number) => [field.name, valueAt(field, columns[at], row, dictionaries)]),
        ),
      ),
    );
    expect(names.map((each) => each.split('.')[0])).toEqual(
      expect.arrayContaining(schema.fields.map((field: Json) => field.name)),
    );
    expect(rows).toHaveLength(records.length);
    for (const [row, cells] of rows.entries()) {
      for (const [at, cell] of cells.entries()) {
        const expected = names[at].split('.').reduce((outer, key) => outer?.[key] ?? null, records[row]);
        const where = `${names[at]}, row ${row}`;
        if (names[at].startsWith('float32'))
          expect(cell && Number(cell), where).toBe(expected === null ? null : Math.fround(expected));
        else expect(cell === null || typeof expected === 'string' ? cell : JSON.parse(cell), where).toEqual(expected);
      }
    }
  });
});
