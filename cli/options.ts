import { userInfo } from 'node:os';
import { InvalidArgumentError, Option } from 'commander';
import { DETECTOR_NAMES } from '../shared/detection/detector-names.ts';
import { UsageError } from '../shared/errors.ts';
import { formatCount } from '../shared/text/phrases.ts';
import { type DayRange, formatDay, parseDay } from '../shared/time/days.ts';

export function storeOption(): Option {
  return new Option('--store <store>', 'the folder or s3:// prefix that holds the results')
    .env('HOPTRACE_STORE')
    .makeOptionMandatory();
}

export function configOption(): Option {
  return new Option('--config <file>', 'a JSON file of settings');
}

export function detectorOption(): Option {
  return new Option('--detector <name>', `which detector to use (default: ${DETECTOR_NAMES[0]})`).choices(
    DETECTOR_NAMES,
  );
}

export function seedOption(): Option {
  const seed = between(0, 1e9, wholeNumber);
  return new Option('--seed <n>', 'the same seed gives the same result').argParser(seed).default(1);
}

/** Who is making an entry in a journal. */
export function authorOption(): Option {
  const option = new Option('--author <name>', 'who you are').env('HOPTRACE_AUTHOR');
  const name = loginName();
  return name ? option.default(name, 'your login name') : option.makeOptionMandatory();
}

function loginName(): string | undefined {
  try {
    return process.env.USER || userInfo().username;
  } catch {
    // A container may run as a user id that has no name.
    return undefined;
  }
}

/** The first format is the default. */
export function formatOption(...formats: string[]): Option {
  return new Option('--format <format>', 'how to print').choices(formats).default(formats[0]);
}

export function dayArgument(text: string): string {
  const day = parseDay(text);
  if (Number.isNaN(day) || formatDay(day) !== text) throw new InvalidArgumentError('Give a day as YYYY-MM-DD.');
  return text;
}

export function mustBeInOrder({ from, to }: DayRange): void {
  if (from && to && from > to) throw new UsageError('--from is after --to.');
}

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

export function between(
  least: number,
  most: number,
  parse: (text: string) => number = Number,
): (text: string) => number {
  return (text) => {
    const value = parse(text);
    if (value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Give a number from ${formatCount(least)} to ${formatCount(most)}.`);
  };
}
