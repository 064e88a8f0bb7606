import { existsSync } from 'node:fs';
import { UsageError } from '../errors.ts';
import { FolderStore } from './folder-store.ts';
import type { Store } from './store.ts';

/** Opens a folder or `s3://bucket/prefix`. Nothing is created until the first write. */
export async function openStore(address: string): Promise<Store> {
  if (!isS3(address)) return new FolderStore(address);
  const { S3Store } = await import('./s3-store.ts');
  return new S3Store(address);
}

export function isS3(address: string): boolean {
  return address.startsWith('s3://');
}

/** Refuses a local path that is not there. An S3 prefix is only ever empty. */
export function mustExist(address: string): void {
  if (!isS3(address) && !existsSync(address)) throw new UsageError(`${address} does not exist. Check the path.`);
}
