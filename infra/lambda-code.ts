import { execSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { DockerImage, FileSystem } from 'aws-cdk-lib';
import { Architecture, Code } from 'aws-cdk-lib/aws-lambda';
import manifest from '../package.json' with { type: 'json' };
import { NATIVE_PACKAGES } from './native-packages.ts';

const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('hoptrace/package.json'));

/** The prebuilt handlers, with the native packages that they need on Lambda, whatever machine this is. */
export function lambdaCode(architecture: Architecture): Code {
  const platform = architecture.name === Architecture.ARM_64.name ? 'linux-arm64' : 'linux-x64';
  const handlers = join(PACKAGE_ROOT, 'dist', 'lambda');
  const tryBundle = (output: string): boolean => {
    cpSync(handlers, output, { recursive: true });
    for (const name of NATIVE_PACKAGES) copyPackage(name, PACKAGE_ROOT, output, platform);
    addDuckDbBinding(output, platform);
    return true;
  };
  return Code.fromAsset(handlers, {
    assetHash: FileSystem.fingerprint(handlers, { extraHash: JSON.stringify([platform, manifest.dependencies]) }),
    // The CDK asks for an image, which local bundling never uses.
    bundling: { local: { tryBundle }, image: DockerImage.fromRegistry('unused') },
  });
}

/** Copies a package and its dependencies, without sources or other platforms' binaries. */
function copyPackage(name: string, dependent: string, output: string, platform: string): void {
  const folder = findPackage(name, dependent);
  if (!folder) throw new Error(`${name} is not installed. Run \`npm install\`.`);
  const unwanted = new RegExp(`^(node_modules|prebuilds/(?!${platform}(/|$)))|\\.(h|hpp|c|cpp|ts|md|map)$`);
  const filter = (path: string): boolean => !unwanted.test(relative(folder, path).replaceAll('\\', '/'));
  cpSync(folder, join(output, 'node_modules', name), { recursive: true, filter });
  const { dependencies = {} } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  for (const dependency of Object.keys(dependencies)) copyPackage(dependency, folder, output, platform);
}

/** npm installs only this machine's binding, so another platform's is fetched from the registry. */
function addDuckDbBinding(output: string, platform: string): void {
  const name = `@duckdb/node-bindings-${platform}`;
  const loader = findPackage('@duckdb/node-bindings', PACKAGE_ROOT) ?? PACKAGE_ROOT;
  if (findPackage(name, loader)) {
    copyPackage(name, loader, output, platform);
    return;
  }
  const folder = mkdtempSync(join(tmpdir(), 'hoptrace-binding-'));
  try {
    const wanted = `${name}@${manifest.dependencies['@duckdb/node-bindings']}`;
    // `--force` lets npm install for a platform that is not its own.
    execSync(`npm install --prefix "${folder}" --force --ignore-scripts --no-audit --prefer-offline ${wanted}`, {
      stdio: 'pipe',
    });
    copyPackage(name, folder, output, platform);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function findPackage(name: string, dependent: string): string | undefined {
  const folders = createRequire(join(dependent, 'package.json')).resolve.paths(name) ?? [];
  const found = folders.map((folder) => join(folder, name)).find((folder) => existsSync(folder));
  return found && realpathSync(found);
}
