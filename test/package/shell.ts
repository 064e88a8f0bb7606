import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';

export const CHECKOUT = resolve(import.meta.dirname, '../..');

/** Runs a script as a user would paste it, stopping at the first command that fails. */
export async function shell(script: string, cwd: string, env: NodeJS.ProcessEnv = {}) {
  // npm passes its own settings down through the environment, and a new user has none of them.
  const clean = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local|command)/.test(name),
  );
  const options = { cwd, env: { ...Object.fromEntries(clean), ...env }, maxBuffer: 1 << 28 };
  return (await promisify(execFile)('bash', ['-euo', 'pipefail', '-c', script], options)).stdout;
}
