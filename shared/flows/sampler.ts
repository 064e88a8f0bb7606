import { UserError } from '../errors.ts';
import { fieldKey } from '../ingest/fields.ts';
import { featureColumns } from '../ingest/flows/batches.ts';
import type { FlowTable } from '../ingest/flows/format.ts';
import { UNLABELLED } from '../learning/graph-svm/learner.ts';
import { groupBy } from '../numbers/lists.ts';
import type { Sql } from '../sql/sql.ts';
import { compareText, counted, listed } from '../text/phrases.ts';
import { chooseFeatures, varyingColumns } from './features.ts';
import type { TrainingSet } from './model.ts';
import type { FlowSettings } from './settings.ts';

/** Where a flow came from, so that a person can find it. */
export interface FlowReference {
  id: string;
  time: string | null;
  src: string | null;
  dst: string | null;
  file: string;
  row: number;
}

export interface Sample {
  set: TrainingSet;
  /** Each row's id. */
  ids: string[];
  /** How many flows the sample stands for. */
  flows: number;
  warnings: string[];
}

/** Tables with the same features. */
interface Kind {
  featureNames: string[];
  tables: string[];
  flows: number;
}

const MOST_LABELS_PER_CLASS = 10_000;
const MOST_CLASSES = 30;
/** Wide tables get a smaller sample, so that time and memory stay bounded. */
const MOST_CELLS = 5_000_000;

/**
 * Gathers the labelled flows and a sample of the rest, one table at a time. It keeps the flows whose ids hash lowest,
 * so the sample does not depend on how they were split into files, or on their order.
 */
export class FlowSampler {
  readonly #sql: Sql;
  readonly #settings: FlowSettings;
  readonly #labels: ReadonlyMap<string, string> | undefined;
  readonly #kinds: Kind[] = [];

  private constructor(sql: Sql, settings: FlowSettings, labels: ReadonlyMap<string, string> | undefined) {
    this.#sql = sql;
    this.#settings = settings;
    this.#labels = labels;
  }

  /** Without `labels`, the tables' own label column serves. */
  static async start(sql: Sql, settings: FlowSettings, labels?: ReadonlyMap<string, string>): Promise<FlowSampler> {
    const rows = [...(labels ?? [])].map(([id, label]) => ({ id, label }));
    await sql.load('flow_labels', { id: 'VARCHAR', label: 'VARCHAR' }, rows);
    await sql.run(`CREATE OR REPLACE TABLE flow_sample (kind INTEGER, id VARCHAR, label VARCHAR, time TIMESTAMP,
      src VARCHAR, dst VARCHAR, file VARCHAR, "row" BIGINT, features FLOAT[])`);
    return new FlowSampler(sql, settings, labels);
  }

  /** Whether any of a table's flows is labelled. */
  async hasLabelled({ relation }: FlowTable): Promise<boolean> {
    return (await this.#sql.rows(`SELECT 1 FROM ${relation} SEMI JOIN flow_labels USING (id) LIMIT 1`)).length > 0;
  }

  async add(table: FlowTable): Promise<void> {
    const kind = this.#kindOf(table);
    const { featureNames } = kind;
    const label = this.#labels ? 'flow_labels.label' : 'flows.label';
    const flows = `${table.relation} flows LEFT JOIN flow_labels USING (id)`;
    const room = Math.min(this.#settings.sampleSize, Math.floor(MOST_CELLS / featureNames.length));
    const [{ count, cutoff }] = await this.#sql.rows<{ count: number; cutoff: bigint | null }>(`
      SELECT count(*)::DOUBLE AS count, (SELECT max(h) FROM (SELECT hash(id) AS h FROM ${flows} WHERE ${label} IS NULL
        ORDER BY h LIMIT ${room})) AS cutoff FROM ${table.relation}`);
    kind.flows += count;
    await this.#sql.run(`
      INSERT INTO flow_sample
      SELECT ${this.#kinds.indexOf(kind)}, id, ${label}, time, src, dst, file, "row",
        [${featureColumns(table, featureNames)}]
      FROM ${flows} WHERE ${label} IS NOT NULL OR hash(id) <= ${cutoff ?? 0};
      CREATE OR REPLACE TABLE flow_sample AS
      FROM (SELECT DISTINCT ON (kind, id, hash(features)) * FROM flow_sample ORDER BY kind, id, hash(features), file, "row")
      QUALIFY row_number() OVER (PARTITION BY kind, lower(label) ORDER BY hash(id), hash(features))
        <= CASE WHEN label IS NULL THEN ${room} ELSE ${MOST_LABELS_PER_CLASS} END`);
  }

  /** The sample, of the kind of flows that has the most labels. */
  async finish(): Promise<Sample> {
    const sql = this.#sql;
    const [best] = await sql.rows<{ kind: number }>(
      'SELECT kind FROM flow_sample GROUP BY kind ORDER BY count(label) DESC, count(*) DESC, kind LIMIT 1',
    );
    if (!best) throw new UserError('There are no flows to learn from.');
    const { featureNames, flows } = this.#kinds[best.kind];
    const chosen = `FROM flow_sample WHERE kind = ${best.kind} ORDER BY hash(id), hash(features)`;
    const { ids, names } = await sql.connection
      .runAndReadAll(`SELECT id, label ${chosen}`)
      .then((result) => result.getColumns() as [string[]?, (string | null)[]?])
      .then(([ids = [], names = []]) => ({ ids, names }));
    const { values } = await sql.columns(`SELECT unnest(features) AS "values" FROM (SELECT features ${chosen})`, {
      values: Float32Array,
    });
    const { unvarying, ...table } = varyingColumns(featureNames, {
      rows: ids.length,
      columns: featureNames.length,
      values,
    });
    const labelled = ids.filter((_, row) => names[row] !== null);
    if (this.#labels) refuseSharedIds(labelled);
    const others = this.#kinds.filter((_, kind) => kind !== best.kind).flatMap(({ tables }) => tables);
    const { classes, labels } = numberClasses(names);
    const lone = classes.filter(
      (_, label) => classes.length > 2 && labels.indexOf(label) === labels.lastIndexOf(label),
    );
    const warnings = [
      ...(lone.length > 0 ? [`Only one flow is labelled ${listed(lone)}. Check the spelling.`] : []),
      ...(others.length > 0 ? [`Left out of training for having other columns: ${listed(others)}.`] : []),
      ...(unvarying.length > 0 ? [`Left out of training for being constant or empty: ${listed(unvarying)}.`] : []),
      ...this.#strayLabels(new Set(labelled), names),
    ];
    return { set: { ...table, classes, labels }, ids, flows, warnings };
  }

  #kindOf({ name, measures }: FlowTable): Kind {
    const featureNames = chooseFeatures(measures, this.#settings);
    if (featureNames.length === 0) {
      throw new UserError(`${name} has nothing to learn from: ${listed(measures)} would not count as features.`);
    }
    const keyOf = (names: string[]): string => JSON.stringify(names.map(fieldKey).sort());
    const kind = this.#kinds.find((each) => keyOf(each.featureNames) === keyOf(featureNames)) ?? {
      featureNames,
      tables: [],
      flows: 0,
    };
    if (kind.tables.push(name) === 1) this.#kinds.push(kind);
    return kind;
  }

  #strayLabels(found: ReadonlySet<string>, names: readonly (string | null)[]): string[] {
    if (!this.#labels || names.filter((name) => name !== null).length >= MOST_LABELS_PER_CLASS) return [];
    const strays = [...this.#labels.keys()].filter((id) => !found.has(id));
    if (strays.length === 0) return [];
    const text = `No flow has the id of ${counted(strays.length, 'label')}: ${listed(strays)}.`;
    if (found.size === 0) throw new UserError(`${text} \`hoptrace flows suggest\` shows the flows' ids.`);
    return [text];
  }
}

/** The whereabouts of some of the flows that a sampler has gathered, in the order given. */
export async function findSampled(sql: Sql, ids: readonly string[]): Promise<FlowReference[]> {
  await sql.load(
    'wanted_flows',
    { id: 'VARCHAR', place: 'INTEGER' },
    ids.map((id, place) => ({ id, place })),
  );
  return sql.rows<FlowReference>(`
    SELECT DISTINCT ON (place) id, strftime(time, '%Y-%m-%dT%H:%M:%SZ') AS time, src, dst, file, "row"::DOUBLE AS "row"
    FROM flow_sample JOIN wanted_flows USING (id) ORDER BY place, file, "row"`);
}

function refuseSharedIds(ids: readonly string[]): void {
  const shared = [...groupBy(ids, (id) => id)].flatMap(([id, flows]) => (flows.length > 1 ? [id] : []));
  if (shared.length === 0) return;
  throw new UserError(`A label names several different flows: ${listed(shared)}. Give each flow an id of its own.`);
}

/** `P2P` and `p2p` are one class, under its commoner spelling. */
function numberClasses(names: readonly (string | null)[]): Pick<TrainingSet, 'classes' | 'labels'> {
  const given = names.filter((name) => name !== null);
  const groups = [...groupBy(given, (name) => name.toLowerCase())].sort(([a], [b]) => compareText(a, b));
  const classes = groups.map(
    ([, all]) => [...groupBy(all, (name) => name).values()].sort((a, b) => b.length - a.length)[0][0],
  );
  if (classes.length > MOST_CLASSES) {
    throw new UserError(`The labels name ${classes.length} classes, and the limit is ${MOST_CLASSES}. Merge some.`);
  }
  const numbers = new Map(groups.map(([name], at) => [name, at]));
  return { classes, labels: Int32Array.from(names, (name) => numbers.get(name?.toLowerCase() ?? '') ?? UNLABELLED) };
}
