import { describe } from 'vitest';
import { FolderStore } from '../../shared/store/folder-store.ts';
import { scratchFolder } from '../support/scratch.ts';
import { storeContract } from './contract.ts';

describe('a folder', () => storeContract(() => new FolderStore(scratchFolder())));
