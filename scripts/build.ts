import { execSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';

// Splitting lets each command and handler load only what it uses, which keeps `--help` and cold starts quick.
const common: BuildOptions = {
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  platform: 'node',
  format: 'esm',
};

for (const stale of ['dist/chunks', 'dist/lambda']) rmSync(stale, { recursive: true, force: true });

await Promise.all([
  build({
    ...common,
    entryPoints: { cli: 'cli/main.ts', index: 'shared/index.ts', cdk: 'infra/index.ts' },
    outdir: 'dist',
    packages: 'external',
    target: 'node20',
  }),
  build({
    ...common,
    entryPoints: ['functions/gate.ts', 'functions/stage.ts', 'functions/starter.ts'],
    outdir: 'dist/lambda',
    outExtension: { '.js': '.mjs' },
    // The construct adds DuckDB's binary for the functions' architecture.
    external: ['@duckdb/node-bindings-*'],
    target: 'node24',
    // The bundled CommonJS packages call `require`.
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  }),
]);

if (process.argv.includes('--types')) {
  rmSync('dist/types', { recursive: true, force: true });
  execSync('tsc --declaration --emitDeclarationOnly --rootDir . --outDir dist/types', { stdio: 'inherit' });
}
