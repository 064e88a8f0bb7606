import { doublings } from '../../../numbers/bits.ts';
import { DAY_MS } from '../../../time/days.ts';
import { YOUNG_MS } from '../history/census.ts';
import type { Today } from '../today.ts';

/** Each level is twice as active as the one below. */
export const LEVELS = 10;
/** A seat is new, has only been arrived at, has been left before, or has been left since its latest arrival. */
export const ONWARD_FAMILIES = 4;
/** A seat is young, occasional or regular. */
export const AGAIN_FAMILIES = 3;
/** An account strays more or less often, or has no history. */
export const STRAY_KINDS = 6;
export const NEWCOMER = STRAY_KINDS - 1;

/** One seat has too little history for a life table of its own, so those that have behaved alike share one. */
export interface Kinds {
  /** By seat. */
  onward: Uint8Array;
  again: Uint8Array;
  /** By account. */
  stray: Uint8Array;
}

export function kindsOf(today: Today): Kinds {
  const { habits, census } = today;
  const stray = Uint8Array.from(habits.accounts.strays, (strays, account) =>
    census.accounts.departures[account] > 0 ? doublings(2 * strays, NEWCOMER - 1) : NEWCOMER,
  );
  return { onward: onwardKinds(today), again: againKinds(today), stray };
}

/** An arrival that has already led on is less likely to do so again. */
export function spent(onwardKind: number): number {
  return (ONWARD_FAMILIES - 1) * LEVELS + (onwardKind % LEVELS);
}

/** By how often an arrival leads on. A seat starts from what its host and its account do. */
function onwardKinds({ habits: { seats }, census: { hosts, accounts } }: Today): Uint8Array {
  const { keys, size } = seats;
  const { arrivals, departures, onward } = seats.columns;
  const leadsOn = hosts.onward.map((logins, host) => (logins + 0.1) / (hosts.arrivals[host] + 2));
  const goesOn = accounts.onward.map((logins, account) => (logins + 0.5) / (accounts.arrivals[account] + 5));
  const kinds = new Uint8Array(size);
  for (let seat = 0; seat < size; seat++) {
    const expected = leadsOn[keys[3 * seat + 1]] * Math.min(2, 0.3 + 5 * goesOn[keys[3 * seat]]);
    const perArrival = (onward[seat] + 3 * expected) / (arrivals[seat] + 3);
    const family = departures[seat] > 0 ? 2 : Number(arrivals[seat] > 0);
    kinds[seat] = family * LEVELS + doublings(400 * perArrival, LEVELS - 1);
  }
  return kinds;
}

/** By the departures a day that no arrival led to. Kind 0 is for a seat that was never left before today. */
function againKinds({ logins, habits }: Today): Uint8Array {
  const { departures, onward, days, firstLeftMs } = habits.seats.columns;
  const kinds = new Uint8Array(habits.seats.size);
  for (let seat = 0; seat < kinds.length; seat++) {
    if (departures[seat] === 0) continue;
    const perDay = Math.max(0, departures[seat] - onward[seat]) / habits.days;
    const isYoung = logins.day * DAY_MS - firstLeftMs[seat] < YOUNG_MS;
    const family = isYoung ? 0 : 1 + Number(days[seat] >= 0.4 * habits.days);
    kinds[seat] = family * LEVELS + 1 + doublings(16 * perDay, LEVELS - 2);
  }
  return kinds;
}
