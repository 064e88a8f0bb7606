import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { DockerImage, FileSystem } from 'aws-cdk-lib';
import { Architecture, Code } from 'aws-cdk-lib/aws-lambda';
import manifest from '../package.json' with { type: 'json' };

const LOADER = '@duckdb/node-bindings';
const { resolve } = createRequire(import.meta.url);

/** The prebuilt handlers, with DuckDB's binary for Lambda, whatever machine this is. */
export function lambdaCode(architecture: Architecture): Code {
  const binding = `${LOADER}-linux-${architecture.name === Architecture.ARM_64.name ? 'arm64' : 'x64'}`;
  const release = `${binding}@${manifest.dependencies[LOADER]}`;
  const handlers = join(dirname(resolve('hoptrace/package.json')), 'dist', 'lambda');
  const tryBundle = (output: string): boolean => {
    cpSync(handlers, output, { recursive: true });
    copyBinding(binding, release, join(output, 'node_modules', binding));
    return true;
  };
  return Code.fromAsset(handlers, {
    assetHash: FileSystem.fingerprint(handlers, { extraHash: release }),
    // The CDK asks for an image, which local bundling never uses.
    bundling: { local: { tryBundle }, image: DockerImage.fromRegistry('unused') },
  });
}

/** npm installs only this machine's binding, so another platform's is fetched from the registry. */
function copyBinding(binding: string, release: string, target: string): void {
  const places = createRequire(resolve(LOADER)).resolve.paths(binding) ?? [];
  const installed = places.map((place) => join(place, binding)).find(existsSync);
  const scratch = mkdtempSync(join(tmpdir(), 'hoptrace-binding-'));
  try {
    // `--force` lets npm install for a platform that is not its own.
    const install = `npm install --prefix "${scratch}" --force --ignore-scripts --no-audit --prefer-offline ${release}`;
    if (!installed) execSync(install, { stdio: 'pipe' });
    cpSync(installed ?? join(scratch, 'node_modules', binding), target, { recursive: true, dereference: true });
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
