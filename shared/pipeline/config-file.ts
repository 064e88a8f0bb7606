import { readFile } from 'node:fs/promises';
import { messageOf, UsageError } from '../errors.ts';
import { type Config, type ConfigInput, parseConfig } from './config.ts';

/** Reads a JSON configuration file, if there is one, with command-line flags on top. */
export async function loadConfig(path: string | undefined, flags: ConfigInput = {}): Promise<Config> {
  const fromFile = path === undefined ? {} : parseConfig(await readJson(path), path);
  const given = Object.entries(flags).filter(([, value]) => value !== undefined);
  return parseConfig({ ...fromFile, ...Object.fromEntries(given) }, 'An option');
}

async function readJson(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw new UsageError(`${path} could not be read as UTF-8 JSON: ${messageOf(error)}`);
  }
}
