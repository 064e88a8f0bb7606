import type { Run } from './run.ts';

/** What a stage touches besides the store. The stack grants it that, and nothing more. */
export type Need = 'logs' | 'topic';

interface Described {
  name: string;
  needs?: readonly Need[];
}

/** Work that one worker does. Returning `again` asks for a fresh worker, when this one's time is running short. */
export interface SerialStage extends Described {
  work(run: Run): Promise<'done' | 'again'>;
}

/** Work that splits into independent items. Items are JSON. */
export interface FanOutStage<Item = unknown> extends Described {
  plan(run: Run): Promise<Item[]>;
  work(run: Run, item: Item): Promise<void>;
}

/**
 * One step of the pipeline. Each call may happen in a new process, be repeated, or be killed at any write, so a stage
 * keeps what it needs in the store and clears its backlog last.
 */
export type Stage = SerialStage | FanOutStage;

export function fansOut(stage: Stage): stage is FanOutStage {
  return 'plan' in stage;
}

/** A worker may take several items, and each starts from an empty database. */
export async function workOn(stage: FanOutStage, run: Run, item: unknown): Promise<void> {
  await stage.work(run, item);
  await run.sql.clear();
}
