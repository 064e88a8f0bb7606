import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { referencePath } from './reference.ts';

export const worldPath = (world: string, ...parts: string[]) => referencePath(join('data/worlds', world), ...parts);

/** Has the outside scorer grade alerts, given as JSON Lines, against a reference world's planted attacks. */
export function grade(world: string, input: string) {
  const scorer = [referencePath('yardstick/score.mjs'), worldPath(world), '--json'];
  return JSON.parse(execFileSync(process.execPath, scorer, { input }).toString());
}
