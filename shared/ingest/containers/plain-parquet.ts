import { appendFileSync, writeFileSync } from 'node:fs';

/** Parquet's numbers for each storage's physical type and, where it has one, its annotation. */
const STORAGE = { int64: [2], uint64: [2, 14], double: [5], bytes: [6], text: [6, 0] };

export type Storage = keyof typeof STORAGE;

/** Some rows of one column: a bit for each that has a value, lowest bit first, and those values in PLAIN encoding. */
export interface Page {
  present: Uint8Array;
  values: Uint8Array;
}

const MAGIC = Buffer.from('PAR1');
const [OPTIONAL, PLAIN, RLE, UNCOMPRESSED, DATA_PAGE] = [1, 0, 3, 0, 0];

/**
 * Writes the simplest Parquet there is, with the columns `f0`, `f1` and so on. It is the quickest way to hand columns
 * to DuckDB from Node: its appender takes a call for every string.
 */
export class PlainParquet {
  readonly #path: string;
  readonly #storages: Storage[];
  readonly #rowGroups: Thrift[] = [];
  #bytes = MAGIC.length;
  #rows = 0;

  constructor(path: string, storages: Storage[]) {
    this.#path = path;
    this.#storages = storages;
    writeFileSync(path, MAGIC);
  }

  addRowGroup(rows: number, pages: Page[]): void {
    const start = this.#bytes;
    const chunks = pages.map((page, at) => this.#addPage(rows, page, at));
    this.#rowGroups.push(struct({ 1: list(STRUCT, chunks), 2: i64(this.#bytes - start), 3: i64(rows) }));
    this.#rows += rows;
  }

  close(): void {
    const columns = this.#storages.map((storage, at) => {
      const [type, annotation] = STORAGE[storage];
      const fields = { 1: i32(type), 3: i32(OPTIONAL), 4: text(`f${at}`) };
      return struct(annotation === undefined ? fields : { ...fields, 6: i32(annotation) });
    });
    const schema = [struct({ 4: text('root'), 5: i32(columns.length) }), ...columns];
    const footer = struct({ 1: i32(1), 2: list(STRUCT, schema), 3: i64(this.#rows), 4: list(STRUCT, this.#rowGroups) });
    appendFileSync(this.#path, Buffer.concat([Buffer.from(footer.bytes), uint32(footer.bytes.length), MAGIC]));
  }

  #addPage(rows: number, { present, values }: Page, column: number): Thrift {
    // Definition levels, as one bit-packed run.
    const run = Buffer.from(varint(2 * present.length + 1));
    const levels = Buffer.concat([uint32(run.length + present.length), run, present]);
    const size = i32(levels.length + values.length);
    const encodings = struct({ 1: i32(rows), 2: i32(PLAIN), 3: i32(RLE), 4: i32(RLE) });
    const header = Buffer.from(struct({ 1: i32(DATA_PAGE), 2: size, 3: size, 5: encodings }).bytes);
    appendFileSync(this.#path, Buffer.concat([header, levels]));
    appendFileSync(this.#path, values);
    const [offset, total] = [this.#bytes, header.length + levels.length + values.length];
    this.#bytes += total;
    const about = struct({
      1: i32(STORAGE[this.#storages[column]][0]),
      2: list(I32, [i32(PLAIN), i32(RLE)]),
      3: list(BINARY, [text(`f${column}`)]),
      4: i32(UNCOMPRESSED),
      5: i64(rows),
      6: i64(total),
      7: i64(total),
      9: i64(offset),
    });
    return struct({ 2: i64(offset), 3: about });
  }
}

/** A value in Thrift's compact protocol. Field numbers are those of `parquet.thrift`. */
interface Thrift {
  type: number;
  bytes: number[];
}

const [I32, I64, BINARY, LIST, STRUCT] = [5, 6, 8, 9, 12];

const i32 = (value: number): Thrift => ({ type: I32, bytes: varint(2 * value) });
const i64 = (value: number): Thrift => ({ type: I64, bytes: varint(2 * value) });
const text = (ascii: string): Thrift => ({ type: BINARY, bytes: [ascii.length, ...Buffer.from(ascii)] });

function list(type: number, items: Thrift[]): Thrift {
  const header = items.length < 15 ? [(items.length << 4) | type] : [0xf0 | type, ...varint(items.length)];
  return { type: LIST, bytes: [...header, ...items.flatMap(({ bytes }) => bytes)] };
}

function struct(fields: Record<number, Thrift>): Thrift {
  const ids = [0, ...Object.keys(fields).map(Number)];
  const encoded = Object.values(fields).flatMap(({ type, bytes }, at) => [
    ((ids[at + 1] - ids[at]) << 4) | type,
    ...bytes,
  ]);
  return { type: STRUCT, bytes: [...encoded, 0] };
}

function varint(value: number): number[] {
  return value < 0x80 ? [value] : [0x80 | (value % 0x80), ...varint(Math.floor(value / 0x80))];
}

function uint32(value: number): Buffer {
  return Buffer.from(Uint32Array.of(value).buffer);
}
