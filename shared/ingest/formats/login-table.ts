import { literal } from '../../sql/quote.ts';
import type { Fields } from '../fields.ts';
import type { LoginColumns } from '../settings.ts';
import type { LogFormat } from './format.ts';

const YES = ['true', 't', 'yes', 'y', '1', '1.0', 'success', 'succeeded', 'successful', 'ok', 'accepted'];
const NO = ['false', 'f', 'no', 'n', '0', '0.0', 'failure', 'failed', 'fail', 'denied'];

export const PLAIN_COLUMNS: LoginColumns = { time: 'time', user: 'user', src: 'src', dst: 'dst' };

/** One row a login: the plain table, or any other whose columns the configuration names. */
export function loginTable(columns: LoginColumns): LogFormat {
  const { time, user, src, dst, success } = columns;
  return {
    name: 'login table',
    recognises: (fields) => [time, user, src, dst, success ?? time].every((name) => fields.has(name)),
    read: (fields) => ({
      time: fields.value(time),
      kind: outcome(fields, columns),
      user: fields.text(user),
      src: fields.text(src),
      dst: fields.text(dst),
    }),
  };
}

function outcome(fields: Fields, { success = 'success', successValues }: LoginColumns): string {
  if (!fields.has(success)) return `'login'`;
  const { sql, type } = fields.value(success);
  if (type === 'BOOLEAN' && !successValues) {
    return `CASE WHEN ${sql} THEN 'login' WHEN NOT ${sql} THEN 'failure' ELSE 'no outcome' END`;
  }
  const word = `lower(trim(${sql}::VARCHAR))`;
  const isOneOf = (words: string[]): string => `${word} IN (${words.map((each) => literal(each.toLowerCase()))})`;
  if (successValues) return `CASE WHEN ${isOneOf(successValues)} THEN 'login' ELSE 'failure' END`;
  return `CASE WHEN ${sql}::VARCHAR = 'true' OR ${isOneOf(YES)} THEN 'login' WHEN ${isOneOf(NO)} THEN 'failure' ELSE 'no outcome' END`;
}
