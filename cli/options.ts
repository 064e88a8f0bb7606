import { InvalidArgumentError, Option } from 'commander';
import { formatDay, parseDay } from '../shared/time/days.ts';

export function storeOption(): Option {
  return new Option('--store <store>', 'the folder or s3:// prefix that holds the results')
    .env('HOPTRACE_STORE')
    .makeOptionMandatory();
}

export function configOption(): Option {
  return new Option('--config <file>', 'a JSON file of settings');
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

export function positiveNumber(text: string): number {
  if (!(Number(text) > 0 && Number.isFinite(Number(text)))) throw new InvalidArgumentError('Give a number above 0.');
  return Number(text);
}

export function wholeNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}
