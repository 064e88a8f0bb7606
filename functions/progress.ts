import { noteProgress } from '../shared/pipeline/aws/status.ts';
import { logger, store } from './environment.ts';

const EVERY_MS = 5000;

/** Keeps the store told of what long work is doing, for `hoptrace status`. Quick work writes nothing. */
export async function withProgress<T>(
  runId: string,
  first: string,
  work: (progress: (text: string) => void) => Promise<T>,
): Promise<T> {
  let unsaid: string | undefined = first;
  let saying = Promise.resolve();
  const timer = setInterval(() => {
    if (unsaid === undefined) return;
    logger.info(unsaid);
    saying = noteProgress(store, runId, unsaid).catch((error) => logger.warn('progress was not saved', error));
    unsaid = undefined;
  }, EVERY_MS);
  try {
    return await work((text) => {
      unsaid = text;
    });
  } finally {
    clearInterval(timer);
    await saying;
  }
}
