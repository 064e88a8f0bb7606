import { build } from 'esbuild';

// Splitting lets each command load only what it uses, which keeps `--help` quick.
await build({
  entryPoints: { cli: 'cli/main.ts' },
  outdir: 'dist',
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20',
});
