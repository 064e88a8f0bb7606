// Every row of a log is given one kind. DuckDB keeps up to 12 characters inline, so the common ones are that short.

/** Records of someone moving between hosts. Each is stored with its exact time. */
export const MOVEMENTS = [
  /** The only record of its login. */
  'login',
  /** The same, from a system whose account names are case-sensitive. */
  'unix login',
  /** A Windows logon, of which one movement leaves several. */
  'session',
  /** Seen by a network sensor. */
  'overheard',
  /** The source says that it tried. */
  'attempt',
  /** A domain controller gave a ticket for the destination. */
  'ticket',
] as const;

/** No movement, but stored by the hour, because some of it shows who sits at a host and which address it had. */
export const NOISE = {
  failure: 'failed login',
  machine: 'machine account',
  'built-in': 'built-in account',
  console: 'local logon',
  local: 'local logon',
  'no edge': 'ticket for no host',
} as const;

/** Of no interest, and only counted. */
export const DROPPED = {
  blank: 'empty row or repeated header',
  other: 'not a logon event',
  'no host': 'sign-in to a service, not a host',
  unnamed: 'no account named',
} as const;

/** Bad rows. */
export const REJECTED = {
  malformed: 'malformed row',
  'no time': 'missing time',
  'bad time': 'unreadable time',
  early: 'impossible time (before 1990)',
  late: 'impossible time (over 2 days after the file was written)',
  'no user': 'missing user',
  'no src': 'missing src',
  'no dst': 'missing dst',
  'no outcome': 'success is neither true nor false',
} as const;

/** SQL for whether `kind` is one of these. */
export function isKind(kinds: readonly string[] | Record<string, string>): string {
  return `kind IN (${(Array.isArray(kinds) ? kinds : Object.keys(kinds)).map((kind) => `'${kind}'`)})`;
}
