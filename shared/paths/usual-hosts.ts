import { compareText } from '../text/phrases.ts';
import type { Id } from './login.ts';
import type { Names } from './names.ts';
import type { RecentDays } from './recent-days.ts';

const HOSTS_SHOWN = 8;

/** The hosts that each of `people` used on the most days. `access` holds (person, host) pairs. */
export function usualHosts(
  access: Pick<RecentDays, 'forEach'>,
  people: readonly Id[],
  names: Names,
): Map<Id, string[]> {
  const usual = new Map<Id, string[]>();
  if (people.length === 0) return usual;
  const used = new Map(people.map((person) => [person, [] as { host: string; days: number }[]]));
  access.forEach((days, person, host) => {
    used.get(person)?.push({ host: names.hosts.all[host], days });
  });
  for (const [person, hosts] of used) {
    hosts.sort((a, b) => b.days - a.days || compareText(a.host, b.host));
    const mostUsed = hosts.slice(0, HOSTS_SHOWN).map(({ host }) => host);
    usual.set(person, mostUsed);
  }
  return usual;
}
