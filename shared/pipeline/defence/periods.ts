import type { Step } from '../../defence/incident/experience.ts';
import { type Edge, Network } from '../../defence/incident/network.ts';
import { drawUpPlaybook, type Playbook } from '../../defence/incident/playbook.ts';
import { type Rehearsed, rehearse } from '../../defence/incident/rehearsal.ts';
import { sum } from '../../numbers/lists.ts';
import { Random } from '../../numbers/random.ts';
import { NameTable } from '../../paths/names.ts';
import type { Sql } from '../../sql/sql.ts';
import { type Day, sortedDays } from '../../time/days.ts';
import type { Run } from '../run.ts';
import { givenInventory } from '../saved-settings.ts';
import { edgesTable } from '../tables.ts';

/** The login graph is taken afresh at fixed dates this far apart, so a backfill and nightly runs take the same ones. */
const PERIOD_DAYS = 21;
/** From this many days of logs before each of those dates. */
export const GRAPH_DAYS = 7;

export function periodStart(day: Day): Day {
  return Math.floor(day / PERIOD_DAYS) * PERIOD_DAYS;
}

/** One period's login graph and Q-tables. */
export class Period {
  readonly network: Network;
  readonly #start: Day;
  readonly #rehearsed: Rehearsed[];
  readonly #playbooks = new Map<string, Playbook>();

  constructor(start: Day, network: Network, run: Run) {
    this.#start = start;
    this.network = network;
    this.#rehearsed = rehearse(network, run.config.defence, new Random(1));
  }

  /** The days on which the Q-tables change. */
  editions(steps: readonly Step[]): Day[] {
    return sortedDays([this.#start, ...steps.map(({ day }) => day).filter((day) => periodStart(day) === this.#start)]);
  }

  playbookOn(day: Day, steps: readonly Step[]): Playbook {
    const known = steps.filter((step) => step.day <= day);
    const key = JSON.stringify(known);
    const edition = this.editions(known).at(-1) ?? this.#start;
    const playbook = this.#playbooks.get(key) ?? drawUpPlaybook(this.#rehearsed, known, edition);
    this.#playbooks.set(key, playbook);
    return playbook;
  }
}

/** Earlier periods are forgotten once their graphs hold more edges than this. */
const EDGES_KEPT = 500_000;
const recentPeriods = new WeakMap<Run, Map<Day, Period>>();

/** The period that holds `day`. Stages that run in one process share the work; others get the same result afresh. */
export async function periodOf(run: Run, day: Day): Promise<Period> {
  const start = periodStart(day);
  const recent = recentPeriods.get(run) ?? new Map<Day, Period>();
  const known = recent.get(start);
  if (known) return known;
  if (sum([...recent.values()].map(({ network }) => network.edges.length)) > EDGES_KEPT) recent.clear();
  const period = new Period(start, await loadNetwork(run, start), run);
  recentPeriods.set(run, recent.set(start, period));
  return period;
}

async function loadNetwork(run: Run, before: Day): Promise<Network> {
  const days = (await edgesTable.days(run.store)).filter((day) => day < before).slice(-GRAPH_DAYS);
  const edges = await edgesTable.scan(run, days, (relation) => distinctEdges(run.sql, relation));
  return new Network(edges ?? [], await givenInventory(run.store));
}

const EDGES_AT_ONCE = 200_000;

/** JSON text crosses into JavaScript several times faster than rows of strings do. Each name is then kept only once. */
async function distinctEdges(sql: Sql, relation: string): Promise<Edge[]> {
  // Threads gather a list in any order, so each edge carries its place.
  await sql.run(`
    CREATE OR REPLACE TABLE login_graph AS SELECT row_number() OVER (ORDER BY "user", src, dst) - 1 AS place, *
    FROM (SELECT DISTINCT "user", src, dst FROM ${relation})`);
  const names = new NameTable();
  const shared = (name: string): string => names.all[names.intern(name)];
  const edges: Edge[] = [];
  for (let first = 0; edges.length === first; first += EDGES_AT_ONCE) {
    const [{ json }] = await sql.rows<{ json: string }>(`
      SELECT json_array(list(place), list("user"), list(src), list(dst)) AS json
      FROM login_graph WHERE place >= ${first} AND place < ${first + EDGES_AT_ONCE}`);
    const [places, users, sources, destinations]: [number[] | null, ...string[][]] = JSON.parse(json);
    edges.length += places?.length ?? 0;
    places?.forEach((place, at) => {
      edges[place] = { user: shared(users[at]), src: shared(sources[at]), dst: shared(destinations[at]) };
    });
  }
  return edges;
}
