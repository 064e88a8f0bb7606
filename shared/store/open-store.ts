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
