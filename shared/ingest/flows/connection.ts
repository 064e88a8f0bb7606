import type { Value } from '../times.ts';

/** What one end of a connection sent, as SQL for numbers. */
interface Sent {
  bytes: string;
  packets: string;
  port: string;
}

interface Connection {
  seconds: string;
  /** A name or an IANA number, as text. */
  protocol: string;
  src: Sent;
  dst: Sent;
}

/** The measures that every flow log is given, so that one model serves them all. */
export function connectionMeasures({ seconds, protocol, src, dst }: Connection): Map<string, Value> {
  const sentBy = (end: string, { bytes, packets, port }: Sent): [string, string][] => [
    [`${end}_bytes`, bytes],
    [`${end}_packets`, packets],
    [`${end}_bytes_per_packet`, `${bytes} / CASE ${packets} WHEN 0 THEN 1 ELSE ${packets} END`],
    [`${end}_port`, port],
  ];
  const measures = [
    ['duration', seconds],
    ...sentBy('src', src),
    ...sentBy('dst', dst),
    ['is_tcp', `lower(${protocol}) IN ('tcp', '6')`],
    ['is_udp', `lower(${protocol}) IN ('udp', '17')`],
  ];
  return new Map(measures.map(([name, sql]) => [name, { sql: `(${sql})::DOUBLE`, type: 'DOUBLE' }]));
}

export function asNumber({ sql }: Value): string {
  return `TRY_CAST(${sql} AS DOUBLE)`;
}
