import { readDocument, writeDocument } from '../../store/documents.ts';
import { readLease } from '../../store/lease.ts';
import type { Store } from '../../store/store.ts';
import { formatCount } from '../../text/phrases.ts';
import { capped } from '../delivery/messages.ts';
import { isAlive } from '../process-lease.ts';
import { latestSummary, summaryLines } from '../summary.ts';
import { executionKey } from './brief.ts';
import type { Cost, CostedSummary } from './cost.ts';
import { inboxKeys } from './uploads.ts';

/** It stands until a run succeeds. */
export const FAILURE_KEY = 'runs/failure.json';

export interface Failure {
  runId: string;
  executionArn?: string;
  cause: string;
}

export interface Status {
  running?: { runId: string; progress?: string };
  failure?: Failure;
  uploadsWaiting: boolean;
  lastRun?: CostedSummary;
}

/** What is happening to a store now, and how its last run ended. */
export async function readStatus(store: Store): Promise<Status> {
  const status: Status = {
    failure: await readDocument<Failure>(store, FAILURE_KEY),
    uploadsWaiting: (await inboxKeys(store)).length > 0,
    lastRun: await latestSummary(store),
  };
  const { lease } = await readLease(store);
  if (!lease || lease.released) return status;
  const { runId } = lease;
  if (!(await isAlive(lease))) return { ...status, failure: { runId, cause: 'It was stopped before it finished.' } };
  return { ...status, running: { runId, progress: await readDocument<string>(store, progressKey(runId)) } };
}

export function statusLines({ running, failure, uploadsWaiting, lastRun }: Status): string[] {
  const lines: string[] = [];
  if (running) lines.push(`Run ${running.runId} is under way${running.progress ? `: ${running.progress}` : ''}.`);
  else if (uploadsWaiting) lines.push('Uploads are waiting for the next run.');
  if (failure) lines.push(`Run ${failure.runId} failed. ${failure.cause}`, 'The next run takes up its work.');
  if (lastRun) lines.push(...lastRunLines(lastRun));
  return lines.length > 0 ? lines : ['No run has used this store yet.'];
}

export function noteProgress(store: Store, runId: string, text: string): Promise<void> {
  return writeDocument(store, progressKey(runId), text);
}

function lastRunLines(summary: CostedSummary): string[] {
  const faults = summary.remarks.filter(({ level }) => level !== 'info');
  return [
    `The last summary is from run ${summary.id}.`,
    ...summaryLines(summary),
    ...capped(faults.map(({ level, text }) => `${level}: ${text}`)),
    ...(summary.cost ? [costLine(summary.cost)] : []),
  ];
}

function progressKey(runId: string): string {
  return executionKey(runId, 'progress.json');
}

function costLine({ gbSeconds, transitions, s3Reads, s3Writes, dollars }: Cost): string {
  const requests = `${formatCount(s3Reads + s3Writes)} S3 requests`;
  return `It used ${gbSeconds.toFixed(1)} GB-seconds, ${transitions} state transitions and ${requests}: about $${dollars.toFixed(4)}.`;
}
