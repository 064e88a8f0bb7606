import { Logger } from '@aws-lambda-powertools/logger';
import { openStore } from '../shared/store/open-store.ts';

export const logger = new Logger({ serviceName: 'hoptrace' });

export const store = await openStore(setting('HOPTRACE_STORE'));

export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`The function's environment lacks ${name}`);
  return value;
}
