import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { vi } from 'vitest';
import { scratchFolder } from '../../support/scratch.ts';

export type Server = Awaited<ReturnType<typeof serve>>;

export function startMinio() {
  const env = {
    MINIO_UPDATE: 'off',
    MINIO_BROWSER: 'off',
    MINIO_ROOT_USER: process.env.AWS_ACCESS_KEY_ID,
    MINIO_ROOT_PASSWORD: process.env.AWS_SECRET_ACCESS_KEY,
  };
  const args = (port: number) => ['server', '--quiet', '--address', `127.0.0.1:${port}`, scratchFolder()];
  return serve('minio', args, env, '/minio/health/cluster');
}

/** Its Step Functions interpreter sends Lambda invocations to `lambdaPort`. */
export function startMoto(lambdaPort: number) {
  const args = (port: number) => [join(import.meta.dirname, 'start_moto.py'), String(port)];
  return serve('python3', args, { MOTO_PORT: String(lambdaPort) }, '/moto-api/');
}

/** The first Node on PATH that is of the functions' major version. */
export function findNode24() {
  const nodes = (process.env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'node'));
  const found = nodes.filter(existsSync).find((node) => String(execFileSync(node, ['--version'])).startsWith('v24.'));
  if (!found) throw new Error('No Node 24 is on PATH. docs/deploying.md says what these tests need.');
  return found;
}

async function serve(program: string, args: (port: number) => string[], env: object, healthPath: string) {
  const port = await freePort();
  const child = spawn(program, args(port), { env: { ...process.env, ...env }, stdio: ['ignore', 'ignore', 'pipe'] });
  await once(child, 'spawn');
  let complaints = '';
  child.stderr.on('data', (text) => {
    complaints = (complaints + text).slice(-8000);
  });
  const stop = () => void child.kill('SIGKILL');
  process.once('exit', stop);
  const url = `http://127.0.0.1:${port}`;
  await vi.waitUntil(
    async () => {
      if (child.exitCode !== null) throw new Error(`${program} did not start: ${complaints}`);
      return (await fetch(url + healthPath).catch(() => undefined))?.ok;
    },
    { timeout: 120_000, interval: 200 },
  );
  return { url, stop };
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
