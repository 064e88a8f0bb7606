import { execSync } from 'node:child_process';

/** Command-line and stack tests run the bundles, so these must match the source. */
export function setup() {
  execSync('npm run --silent build', { stdio: 'inherit' });
}
