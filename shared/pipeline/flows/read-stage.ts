import pMap from 'p-map';
import { messageOf } from '../../errors.ts';
import { openFlows } from '../../ingest/flows/open-flows.ts';
import type { InputFile } from '../../ingest/input-file.ts';
import { batches, groupBy, sum } from '../../numbers/lists.ts';
import { readDocuments, writeDocument } from '../../store/documents.ts';
import { STORE_CONCURRENCY } from '../../store/store.ts';
import { digest } from '../../text/digest.ts';
import { counted } from '../../text/phrases.ts';
import { type Day, sortedDays } from '../../time/days.ts';
import { fetchInput, type Input, listInputs } from '../inputs/inputs.ts';
import { Ledger, type LedgerEntry } from '../inputs/ledger.ts';
import { remark } from '../remarks.ts';
import { type Run, stagingPrefix } from '../run.ts';
import type { FanOutStage } from '../stage.ts';
import { FLOW_BATCH } from './files.ts';
import { type DaysByFile, retractReading, storeParts } from './parts.ts';
import { markUnclassified, NO_FLOWS, readState, writeState } from './state.ts';

interface Receipt {
  entries: LedgerEntry[];
  /** Days that lost rows, because their files were read again with other settings. */
  reopened: Day[];
  flows: number;
  unplaced: number;
  skipped: number;
}

const ledger = new Ledger('flows');

/** Reads the flow files that have not been read, and stores their flows by day. */
export const readFlowsStage: FanOutStage<Input[]> = {
  name: 'read-flows',
  needs: ['logs'],

  async plan({ store, request, config }) {
    const inputs = await listInputs(
      request.flows,
      [store.address(''), ...request.labels.filter((address) => !request.flows.includes(address))],
      request.scope,
    );
    return batches(await ledger.unread(store, inputs, digest(config.input)), FLOW_BATCH);
  },

  async work(run, inputs) {
    const receipt = await run.sql.inFolder((folder) => read(run, inputs, folder));
    await writeDocument(run.store, `${receiptsPrefix(run)}${digest(inputs)}.json`, receipt);
  },
};

/** Notes the work that this run's new flows call for, and then commits the ledger. */
export async function admitFlows(run: Run): Promise<void> {
  const { store } = run;
  const receipts = await readDocuments<Receipt>(store, receiptsPrefix(run));
  const entries = await ledgerLacks(
    run,
    receipts.flatMap(({ entries }) => entries),
  );
  if (entries.length === 0) return;
  const days = sortedDays([...entries.flatMap((entry) => entry.days), ...receipts.flatMap(({ reopened }) => reopened)]);
  if (days.length > 0) {
    const state = (await readState(store)) ?? NO_FLOWS;
    await markUnclassified(store, days);
    await writeState(store, {
      ...state,
      days: sortedDays([...state.days, ...days]),
      unsearched: sortedDays([...state.unsearched, ...days]),
    });
  }
  const total = (count: 'flows' | 'unplaced' | 'skipped'): number => sum(receipts.map((receipt) => receipt[count]));
  await remark(
    run,
    'info',
    [
      `Read ${counted(total('flows'), 'flow')} from ${counted(entries.length, 'file')}.`,
      total('skipped') > 0 ? ` Passed over ${counted(total('skipped'), 'row')} with no flow.` : '',
      total('unplaced') > 0
        ? ` ${counted(total('unplaced'), 'flow')} had no time or no src, so can teach but not alert.`
        : '',
    ].join(''),
  );
  await ledger.commit(store, entries);
}

/** A stage that goes round again must not admit the same files twice. */
async function ledgerLacks({ store, config }: Run, entries: LedgerEntry[]): Promise<LedgerEntry[]> {
  return (await ledger.unread(store, entries, digest(config.input))) as LedgerEntry[];
}

/** An unreadable file stays out of the ledger, so every run reports it until it is mended or removed. */
async function read(run: Run, inputs: Input[], folder: string): Promise<Receipt> {
  const fetch = (input: Input): Promise<InputFile | string> =>
    fetchInput(input, folder).catch((error) => `${input.name}: It could not be downloaded (${messageOf(error)}).`);
  const fetched = await pMap(inputs, fetch, { concurrency: STORE_CONCURRENCY });
  const files = fetched.filter((file) => typeof file !== 'string');
  const { tables, problems } = await openFlows(run.sql, files, run.config.input, true);
  const lost = fetched.filter((file) => typeof file === 'string');
  await remark(run, 'unreadable', ...lost, ...problems.values(), ...tables.flatMap(({ faults }) => faults));

  const spans: DaysByFile = [];
  for (const [at, table] of tables.entries()) spans.push(...(await storeParts(run, table, digest([inputs, at]))));
  const spansOf = groupBy(spans, ({ file }) => file);
  const settings = digest(run.config.input);
  const readable = inputs.filter(({ name }, at) => typeof fetched[at] !== 'string' && !problems.has(name));
  const earlier = (await ledger.find(run.store, readable)).filter((entry) => entry !== undefined);
  for (const { name, days } of earlier) await retractReading(run, name, days);
  return {
    entries: readable.map((input) => ({
      ...input,
      settings,
      days: (spansOf.get(input.name) ?? []).map(({ day }) => day),
    })),
    reopened: earlier.flatMap(({ days }) => days),
    flows: sum(spans.map(({ flows }) => flows)),
    unplaced: sum(spans.map(({ unplaced }) => unplaced)),
    skipped: sum(tables.map(({ skipped }) => skipped)),
  };
}

function receiptsPrefix(run: Run): string {
  return `${stagingPrefix(run)}flows/`;
}
