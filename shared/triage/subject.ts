import type { Alert } from '../alerts/alert.ts';

/** An account, a host, or one on the other. Letter case is ignored. */
export interface Subject {
  account?: string;
  host?: string;
}

/** An alert, or some of its hops. */
export type Involvement = Pick<Alert, 'hops'> & Partial<Pick<Alert, 'person' | 'host'>>;

export function involves({ person, host, hops }: Involvement, subject: Subject): boolean {
  const among = (names: (string | undefined)[], wanted?: string): boolean =>
    wanted === undefined || names.some((name) => name?.toLowerCase() === wanted.toLowerCase());
  return (
    among([person, ...hops.map(({ user }) => user)], subject.account) &&
    among([host, ...hops.flatMap(({ src, dst }) => [src, dst])], subject.host)
  );
}

export function describeSubject({ account, host }: Subject): string {
  return [account, host].filter((name) => name !== undefined).join(' on ');
}
