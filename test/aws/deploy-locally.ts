// Deploys the stack to moto and MinIO on loopback, and keeps it running until Ctrl-C. docs/deploying.md shows its use.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import cdk from '../../cdk.json' with { type: 'json' };
import { deployStack } from './support/deployed-stack.ts';
import { OFFLINE } from './support/offline.ts';

// A profile, or one service's own endpoint, would win over the variables that keep every client on loopback.
for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) delete process.env[name];
Object.assign(process.env, OFFLINE);

const folder = mkdtempSync(join(tmpdir(), 'hoptrace-stack-'));
process.once('exit', () => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());

console.log('Deploying to moto and MinIO, which takes about a minute.');
// The other settings name things in a real account, or size what is not simulated.
const { configFile, firstDay, shadow }: Record<string, unknown> = cdk.context.hoptrace;
const settings = { configFile, firstDay, shadow, uploadIntervalMinutes: 0.25 };
const stack = await deployStack(folder, settings).catch((error) => {
  console.error(`${error.message}\ndocs/deploying.md says what to install.`);
  process.exit(1);
});

const variables = {
  ...OFFLINE,
  AWS_ENDPOINT_URL: process.env.AWS_ENDPOINT_URL,
  AWS_DEFAULT_REGION: OFFLINE.AWS_REGION,
  HOPTRACE_MACHINE: stack.arnOf('PipelineMachine'),
  HOPTRACE_STORE: `s3://${stack.nameOf('Store')}`,
  LOGS: `s3://${stack.nameOf('Logs')}`,
};
console.log('\nThe stack is up. Paste this into another shell:\n\nunset AWS_PROFILE');
for (const [name, value] of Object.entries(variables)) console.log(`export ${name}=${value}`);
console.log('\nMessages appear here. Enter starts the nightly run, and Ctrl-C removes everything.');

createInterface({ input: process.stdin }).on('line', async () => {
  await stack.startNightly();
  console.log('Started the nightly run.');
});

for (;;) {
  const events = await stack.uploadEvents();
  if (events.length > 0) await stack.deliver(events);
  for (const { subject, text } of await stack.messages()) console.log(`\nSubject: ${subject}\n\n${text}`);
  await sleep(2000);
}
