import { createReadStream, createWriteStream, statSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { messageOf, UserError } from '../../errors.ts';
import { readBytes, refuseIfTooLarge } from '../input-file.ts';
import type { Layout } from './container.ts';
import { delimitedLayout } from './delimited.ts';
import { jsonLayout } from './json.ts';
import { zeekLayout } from './zeek-tsv.ts';

/** A file that DuckDB can read: unpacked, and in UTF-8 if it is text. */
export interface OpenFile {
  path: string;
  bytes: number;
  /** Parquet layouts are looked up later, for many files at once. */
  layout: Layout | 'parquet' | 'empty';
}

const HEAD_BYTES = 64 * 1024;
let copiesMade = 0;

/** Recognises a file by its content. Any copy that it has to make goes in `folder`. */
export async function openFile(path: string, folder: string): Promise<OpenFile> {
  const bytes = statSync(path).size;
  refuseIfTooLarge(bytes);
  const head = readBytes(path, 0, Math.min(bytes, HEAD_BYTES));
  const magic = head.toString('latin1', 0, 8);
  if (magic.startsWith('\x1f\x8b')) return openFile(await unpack(path, folder), folder);
  if (magic.startsWith('PAR1')) {
    if (readBytes(path, bytes - 4, 4).toString() === 'PAR1') return { path, bytes, layout: 'parquet' };
    throw new UserError('It is truncated: the Parquet footer is missing. Copy or export it again.');
  }
  if (magic.startsWith('ARROW1') || magic.startsWith('\xff\xff\xff\xff')) {
    const { arrowLayout } = await import('./arrow.ts');
    return { path, bytes, layout: arrowLayout(path) };
  }
  return { path, bytes, layout: textLayout(new TextDecoder().decode(head)) };
}

function textLayout(head: string): Layout | 'empty' {
  if (head.trim() === '') return 'empty';
  if (/^\s*(\{|\[\s*[{\]])/.test(head)) return jsonLayout(head);
  if (head.startsWith('#separator')) return zeekLayout(head);
  return delimitedLayout(head);
}

/** DuckDB can read gzip itself, but on one thread, and it takes a truncated file for a whole one. */
async function unpack(path: string, folder: string): Promise<string> {
  const copy = join(folder, `copy-${copiesMade++}`);
  async function* bounded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    let bytes = 0;
    for await (const chunk of chunks) {
      bytes += chunk.length;
      refuseIfTooLarge(bytes);
      yield chunk;
    }
  }
  try {
    await pipeline(createReadStream(path), createGunzip({ chunkSize: 1 << 18 }), bounded, createWriteStream(copy));
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new UserError(`Its gzip data is truncated or damaged (${messageOf(error)}). Copy or export it again.`);
  }
  return copy;
}
