import { closeSync, openSync, readSync } from 'node:fs';
import { UserError } from '../errors.ts';

export interface InputFile {
  /** The path or S3 address, as the user knows it. */
  name: string;
  /** Where it lies on this machine. Files are recognised by content, so this needs no extension. */
  path: string;
  modifiedMs: number;
}

/** The largest file, packed or unpacked, that fits a Lambda's disk with room to work. */
export const MAX_FILE_BYTES = 4 * 2 ** 30;

export const TOO_LARGE = `It holds more than ${MAX_FILE_BYTES / 2 ** 30} GB, the most for one file. Split it.`;

export function refuseIfTooLarge(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new UserError(TOO_LARGE);
}

/** Synchronous, because a batch may hold thousands of small files and the thread pool costs more than the read. */
export function readBytes(path: string, start: number, length: number): Buffer {
  const handle = openSync(path, 'r');
  try {
    const bytes = Buffer.allocUnsafeSlow(length);
    return bytes.subarray(0, readSync(handle, bytes, 0, length, start));
  } finally {
    closeSync(handle);
  }
}
