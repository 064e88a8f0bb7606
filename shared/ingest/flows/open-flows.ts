import { messageOf, UserError } from '../../errors.ts';
import { groupBy } from '../../numbers/lists.ts';
import type { Sql } from '../../sql/sql.ts';
import type { Layout } from '../containers/container.ts';
import { openFile } from '../containers/open.ts';
import { parquetLayouts } from '../containers/parquet.ts';
import { type InputFile, readBytes } from '../input-file.ts';
import { clockFor, type InputSettings } from '../settings.ts';
import { arffLayout } from './arff.ts';
import { type FlowSource, type ScannedFlows, scanFlows } from './scan-flows.ts';
import { headerlessVpcLayout } from './vpc.ts';

export interface FlowRequest {
  sql: Sql;
  /** For unpacked copies. The tables last as long as it does. */
  folder: string;
  settings: InputSettings;
  /** Whether a time that cannot be read is a fault. Otherwise the flow just has none. */
  needsTimes: boolean;
}

export interface OpenedFlows {
  /** One for each set of files that are laid out alike. */
  tables: ScannedFlows[];
  /** A sentence for each file that could not be read at all. */
  problems: string[];
}

/** Enough for the attribute list of the widest ARFF file. */
const HEAD_BYTES = 128 * 1024;

/** Opens flows in any mix of formats. One bad file does not stop the others. */
export async function openFlows(request: FlowRequest, files: readonly InputFile[]): Promise<OpenedFlows> {
  const opened: OpenedFlows = { tables: [], problems: [] };
  const blame = (name: string, error: unknown): void => {
    if (!(error instanceof UserError) && /Out of Memory|No space left|ENOSPC/.test(messageOf(error))) throw error;
    opened.problems.push(`${name} cannot be read as flows. ${messageOf(error).split('\n')[0]}`);
  };
  const scanAlike = async (sources: FlowSource[]): Promise<void> => {
    try {
      opened.tables.push(await scanFlows(request, sources));
    } catch (error) {
      if (sources.length === 1) return blame(sources[0].name, error);
      await scanAlike(sources.slice(0, sources.length >> 1));
      await scanAlike(sources.slice(sources.length >> 1));
    }
  };
  const sources: FlowSource[] = [];
  for (const file of files)
    sources.push(...((await locate(request, file).catch((error) => blame(file.name, error))) ?? []));
  for (const alike of groupBy(sources, ({ layout, clock }) => JSON.stringify([layout, clock])).values()) {
    await scanAlike(alike);
  }
  return opened;
}

/** An empty file gives no source. */
async function locate(
  { sql, folder, settings }: FlowRequest,
  { name, path: original }: InputFile,
): Promise<FlowSource[]> {
  const { path, layout } = await openFile(original, folder);
  if (layout === 'empty') return [];
  const found = layout === 'parquet' ? (await parquetLayouts(sql, [path]))[0] : (flowLayout(path) ?? layout);
  return [{ name, path, layout: found, clock: clockFor(name, settings) }];
}

function flowLayout(path: string): Layout | undefined {
  const head = readBytes(path, 0, HEAD_BYTES).toString();
  return arffLayout(head) ?? headerlessVpcLayout(head);
}
