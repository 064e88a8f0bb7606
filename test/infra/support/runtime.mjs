// Stands in for Lambda's runtime client: loads a handler, and calls it for each message from the parent process.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const [folder, handlerName, memoryLimitInMB] = process.argv.slice(2);
const [file, exported] = handlerName.split('.');
const loading = import(pathToFileURL(join(folder, `${file}.mjs`)).href);

process.on('disconnect', () => process.exit());
process.on('message', async ({ event, timeoutMs }) => {
  const deadline = Date.now() + timeoutMs;
  const context = { memoryLimitInMB, getRemainingTimeInMillis: () => deadline - Date.now() };
  const reply = (outcome) => process.send({ ...outcome, peakMb: process.resourceUsage().maxRSS / 1024 });
  try {
    reply({ result: (await (await loading)[exported](event, context)) ?? null });
  } catch (error) {
    reply({ error: { errorType: error.name, errorMessage: error.message } });
  }
});
