import { FolderStore } from '../../shared/store/folder-store.ts';
import { WriteConflict } from '../../shared/store/store.ts';

// One of several processes that each add one to the same counter, over and over.
const [folder, times] = process.argv.slice(2);
const store = new FolderStore(folder);
for (let left = Number(times); left > 0; ) {
  const found = await store.read('counter');
  try {
    await store.write('counter', String(Number(found?.bytes.toString() ?? 0) + 1), { version: found?.version });
    left--;
  } catch (error) {
    if (!(error instanceof WriteConflict)) throw error;
  }
}
