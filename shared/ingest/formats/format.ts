import type { Fields } from '../fields.ts';
import type { Value } from '../times.ts';

/** What a log format says about each row, as SQL over its fields. Names are as logged. */
export interface EventSql {
  time: Value;
  /** One of the kinds in `kinds.ts`. Rules that hold for every format are applied afterwards. */
  kind: string;
  /** With its domain, if the log gives one. */
  user: string;
  /** The source's name. It may turn out to be an address. */
  src?: string;
  /** The source's address. */
  address?: string;
  dst: string;
  /** The account that supplied `user`'s credentials. */
  actor?: string;
}

export interface LogFormat {
  name: string;
  recognises(fields: Fields): boolean;
  read(fields: Fields): EventSql;
}
