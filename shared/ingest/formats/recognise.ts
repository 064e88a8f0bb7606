import { UserError } from '../../errors.ts';
import { listed } from '../../text/phrases.ts';
import type { Fields } from '../fields.ts';
import type { InputSettings } from '../settings.ts';
import type { LogFormat } from './format.ts';
import { loginTable, PLAIN_COLUMNS } from './login-table.ts';

const BUILT_IN: LogFormat[] = [loginTable(PLAIN_COLUMNS)];

/** The user's own tables come first, so that a mapping can overrule a built-in format. */
export function recognise(fields: Fields, { tables }: InputSettings): LogFormat {
  const format = [...tables.map(loginTable), ...BUILT_IN].find((each) => each.recognises(fields));
  if (format) return format;
  const missing = Object.keys(PLAIN_COLUMNS).filter((name) => !fields.has(name));
  const cause = missing.length < 4 ? `It has no column ${listed(missing)}` : 'It is in no known login format';
  throw new UserError(
    `${cause} (found: ${listed(fields.names, 8).slice(0, 200) || 'no columns'}). ` +
      'Call the columns time, user, src and dst, or map yours under input.tables in the configuration.',
  );
}
