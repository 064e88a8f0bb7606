import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, it } from 'vitest';
import { FolderStore } from '../../shared/store/folder-store.ts';
import { scratchFolder } from '../support/scratch.ts';
import { storeContract } from './contract.ts';

describe('a folder', () => {
  storeContract(() => new FolderStore(scratchFolder()));

  it('loses no conditional write when processes race', async () => {
    const folder = scratchFolder();
    const args = ['--import', 'tsx', join(import.meta.dirname, 'count-up.ts'), folder, '500'];
    await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, args)));
    expect(readFileSync(join(folder, 'counter'), 'utf8')).toBe('1500');
  });

  it('leaves no empty folder behind', async () => {
    const folder = scratchFolder();
    const store = new FolderStore(folder);
    for (const key of ['a/b/c/gone', 'a/kept']) await store.write(key, '');
    await store.remove('a/b/c/gone');
    expect(readdirSync(folder, { recursive: true })).toEqual(['a', join('a', 'kept')]);
  });
});
