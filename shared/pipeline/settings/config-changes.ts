import { type Config, parseConfig } from './config.ts';

export interface ConfigChange {
  /** Such as `budget was 3 and is now 5`. */
  text: string;
  isToDefault: boolean;
}

const LONGEST_VALUE = 60;

export function configChanges(before: Config, now: Config): ConfigChange[] {
  const [was, is, defaults] = [before, now, parseConfig({})].map((config) => new Map(settingsIn(config)));
  const show = (value = 'unset'): string =>
    value.length > LONGEST_VALUE ? `${value.slice(0, LONGEST_VALUE)}...` : value;
  return [...new Set([...was.keys(), ...is.keys()])]
    .filter((key) => was.get(key) !== is.get(key))
    .map((key) => ({
      text: `${key} was ${show(was.get(key))} and is now ${show(is.get(key))}`,
      isToDefault: is.get(key) === defaults.get(key),
    }));
}

/** Each value as JSON, by its dotted key. */
function settingsIn(value: unknown, path: string[] = []): [key: string, json: string][] {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    return [[path.join('.'), JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, inner]) => settingsIn(inner, [...path, key]));
}
