import * as z from 'zod';
import { listLiteral } from '../sql/quote.ts';
import type { Sql } from '../sql/sql.ts';
import type { FlowSettings } from './settings.ts';

/** One host's P2P traffic on one day, over the hours in which it was a large share of the host's flows. */
export const p2pHostSchema = z.object({
  day: z.string(),
  /** As the flows name it. */
  host: z.string(),
  hours: z.int(),
  flows: z.int(),
  p2pFlows: z.int(),
  /** Those of `p2pFlows` that only the hardened model caught. */
  disguisedFlows: z.int(),
  peers: z.int(),
  firstTime: z.string(),
  lastTime: z.string(),
  /** The ids of the flows that scored highest. */
  examples: z.array(z.string()),
});

export type P2pHost = z.infer<typeof p2pHostSchema>;

const INTERNAL = String.raw`^(10\.|192\.168\.|172\.(1[6-9]|2\d|3[01])\.|100\.(6[4-9]|[7-9]\d|1[01]\d|12[0-7])\.|f[cd]..:)`;

/**
 * The hosts with sustained P2P traffic among one day's classified flows. Any classifier errs on a few flows in a
 * hundred, which on a busy host is thousands, so what counts is their share of each hour.
 */
export async function findP2pHosts(
  sql: Sql,
  classified: string,
  p2pClasses: readonly string[],
  { share, hours, flows, peers }: FlowSettings['sustained'],
): Promise<P2pHost[]> {
  const isP2p = (label: string): string => `coalesce(list_contains(${listLiteral(p2pClasses)}, ${label}), false)`;
  const isInternal = (end: string): string =>
    `(regexp_matches(${end}, '${INTERNAL}') OR NOT regexp_matches(${end}, '^[\\d.]+$|:'))`;
  const iso = (time: string): string => `strftime(${time}, '%Y-%m-%dT%H:%M:%SZ')`;
  return sql.rows<P2pHost>(`
    WITH sided AS (
      SELECT id, time, score, hour(time) AS hour, ${isP2p('label')} AS plain, plain OR ${isP2p('hardened_label')} AS p2p,
        -- A flow from outside is the inside host's.
        CASE WHEN ${isInternal('src')} OR NOT regexp_matches(dst, '${INTERNAL}') OR dst IS NULL THEN src ELSE dst END AS host,
        CASE WHEN host = src THEN dst ELSE src END AS peer
      FROM ${classified} WHERE src IS NOT NULL),
    busy AS (SELECT host, hour FROM sided GROUP BY ALL HAVING bool_or(p2p) AND avg(p2p::INTEGER) >= ${share})
    SELECT strftime(min(time), '%Y-%m-%d') AS day, host, count(DISTINCT hour)::INTEGER AS hours, count(*)::INTEGER AS flows,
      (count(*) FILTER (p2p))::INTEGER AS p2pFlows, (count(*) FILTER (p2p AND NOT plain))::INTEGER AS disguisedFlows,
      (count(DISTINCT coalesce(peer, id)) FILTER (p2p))::INTEGER AS peers,
      ${iso('min(time) FILTER (p2p)')} AS firstTime, ${iso('max(time) FILTER (p2p)')} AS lastTime,
      arg_max(id, (score, id), 3) FILTER (p2p) AS examples
    FROM sided SEMI JOIN busy USING (host, hour) GROUP BY host
    HAVING hours >= ${hours} AND p2pFlows >= ${flows} AND peers >= ${peers} ORDER BY host`);
}
