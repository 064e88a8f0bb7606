import type { Hop } from '../alerts/finding.ts';

/** The hops that an alert is about. A familiar login that only led up to them is context. */
export function tellingHops(hops: readonly Hop[]): readonly Hop[] {
  const first = hops.findIndex(({ switched, daysSeen }) => switched || daysSeen === 0);
  return hops.slice(Math.max(0, first));
}
