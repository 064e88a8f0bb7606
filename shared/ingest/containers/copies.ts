import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import { closeSync, createReadStream, createWriteStream, openSync, readSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { TextDecoder } from 'node:util';
import { createGunzip } from 'node:zlib';
import { messageOf, UserError } from '../../errors.ts';
import { refuseIfTooLarge } from '../input-file.ts';

const CHUNK_BYTES = 1 << 18;
const CHUNK = Buffer.allocUnsafe(CHUNK_BYTES);

/** Others in chardet's repertoire differ from Windows-1252 in too few letters to be told apart by a list of names. */
const ENCODINGS = /^(UTF-8|UTF-16..|windows-1252|ISO-8859-1)$/;

/** DuckDB can read gzip itself, but it takes a truncated file for a whole one. */
export async function gunzipped(path: string, folder: string): Promise<string> {
  const copy = join(folder, randomUUID());
  try {
    await pipeline(createReadStream(path), createGunzip({ chunkSize: CHUNK_BYTES }), bounded, createWriteStream(copy));
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new UserError(`Its gzip data is truncated or damaged (${messageOf(error)}). Copy or export it again.`);
  }
  return copy;
}

/** The file itself if DuckDB can read it as it is, and otherwise a copy in UTF-8 with no byte-order mark. */
export async function asUtf8(path: string, folder: string): Promise<string> {
  const sample = firstForeignChunk(path);
  if (!sample) return path;
  const decoder = await decoderFor(sample);
  const copy = join(folder, randomUUID());
  async function* decoded(chunks: AsyncIterable<Buffer>): AsyncGenerator<string> {
    for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
  }
  await pipeline(createReadStream(path, { highWaterMark: CHUNK_BYTES }), decoded, createWriteStream(copy));
  return copy;
}

/** The whole of a small file, as text. */
export async function readText(path: string): Promise<string> {
  const sample = firstForeignChunk(path);
  return sample ? (await decoderFor(sample)).decode(await readFile(path)) : readFile(path, 'utf8');
}

async function decoderFor(sample: Buffer): Promise<TextDecoder> {
  const { analyse } = await import('chardet');
  return new TextDecoder(analyse(sample).find(({ name }) => ENCODINGS.test(name))?.name);
}

/** The first chunk that is not plain UTF-8. */
function firstForeignChunk(path: string): Buffer | undefined {
  const handle = openSync(path, 'r');
  try {
    for (let start = 0, end = 1; end > 0; start += end) {
      const chunk = CHUNK.subarray(0, readSync(handle, CHUNK, 0, CHUNK_BYTES, start));
      // Stop after an ASCII byte, so as not to cut a character in two.
      end = chunk.length < CHUNK_BYTES ? chunk.length : chunk.findLastIndex((byte) => byte < 0x80) + 1 || CHUNK_BYTES;
      if (!isUtf8(chunk.subarray(0, end)) || chunk.toString('utf8', 0, 3) === '\ufeff') return Buffer.from(chunk);
    }
    return undefined;
  } finally {
    closeSync(handle);
  }
}

async function* bounded(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    refuseIfTooLarge(bytes);
    yield chunk;
  }
}
