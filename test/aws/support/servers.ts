import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export type Server = Awaited<ReturnType<typeof serve>>;

export function startMinio(folder: string) {
  const env = {
    MINIO_UPDATE: 'off',
    MINIO_BROWSER: 'off',
    MINIO_ROOT_USER: process.env.AWS_ACCESS_KEY_ID,
    MINIO_ROOT_PASSWORD: process.env.AWS_SECRET_ACCESS_KEY,
  };
  const args = (port: number) => ['server', '--quiet', '--address', `127.0.0.1:${port}`, folder];
  return serve('minio', args, env, '/minio/health/cluster');
}

/** Its Step Functions interpreter sends Lambda invocations to `lambdaPort`. */
export function startMoto(lambdaPort: number) {
  const args = (port: number) => [join(import.meta.dirname, 'start_moto.py'), String(port)];
  return serve('python3', args, { MOTO_PORT: String(lambdaPort) }, '/moto-api/');
}

/** The first Node on PATH that is of the functions' major version. */
export function findNode24() {
  return onPath('node').find((node) => String(execFileSync(node, ['--version'])).startsWith('v24.'));
}

export function onPath(program: string) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, program))
    .filter(existsSync);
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
  while (!(await fetch(url + healthPath).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`${program} did not start: ${complaints}`);
    await sleep(200);
  }
  return { url, stop };
}

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}
