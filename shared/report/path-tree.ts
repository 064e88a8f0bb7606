import type { Alert } from '../alerts/alert.ts';
import type { Hop } from '../alerts/finding.ts';

/** A host on the path. One that is reached twice appears twice, so that lines never cross. */
export interface Stop {
  host: string;
  /** That of the account that reached it, unless the person goes there anyway. */
  colour: string;
  /** The login that reached it. A path's first host has none. */
  arrival?: Arrival;
  onward: Stop[];
}

export interface Arrival extends Hop {
  /** From 1, in time order. */
  number: number;
  /** The class that colours its account. */
  colour: string;
  /** Whether its account differs from that of the hop before. */
  newAccount: boolean;
}

const OTHER_COLOURS = 4;

/** The person's own account is drawn in a calm colour, and each other account in a loud one. */
export function arrivalsOf({ hops, person }: Alert): Omit<Arrival, 'newAccount'>[] {
  const own = hops[0]?.switched ? person : hops[0]?.user;
  const others = [...new Set(hops.map(({ user }) => user))].filter((user) => user !== own && user !== person);
  return hops.map((hop, at) => {
    const other = others.indexOf(hop.user);
    return { ...hop, number: at + 1, colour: other < 0 ? 'own' : `other-${other % OTHER_COLOURS}` };
  });
}

/** Hangs each hop from the stop that it left: the latest visit to its source, under its own account if there was one. */
export function pathTree(alert: Alert): Stop[] {
  const roots: Stop[] = [];
  const visits = new Map<string, Stop[]>();
  const visit = (siblings: Stop[], stop: Stop): Stop => {
    siblings.push(stop);
    visits.set(stop.host, [...(visits.get(stop.host) ?? []), stop]);
    return stop;
  };
  for (const hop of arrivalsOf(alert)) {
    const earlier = visits.get(hop.src) ?? [];
    const from =
      earlier.findLast(({ arrival }) => arrival?.user === hop.user) ??
      earlier.at(-1) ??
      visit(roots, { host: hop.src, colour: 'home', onward: [] });
    const arrival = { ...hop, newAccount: from.arrival?.user !== hop.user };
    const colour = alert.usualHosts.includes(hop.dst) ? 'home' : hop.colour;
    visit(from.onward, { host: hop.dst, colour, arrival, onward: [] });
  }
  return roots;
}
