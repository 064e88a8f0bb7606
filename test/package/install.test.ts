import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { scratchFolder } from '../support/scratch.ts';
import { CHECKOUT, shell } from './shell.ts';

const INSTALL = 'npm install --no-audit --no-fund --prefer-offline';
const pinned = (...names: (keyof typeof manifest.devDependencies)[]) =>
  names.map((name) => `${name}@${manifest.devDependencies[name]}`).join(' ');

const LIBRARY_USER = `
import { type Alert, readAlerts, runPipeline } from 'hoptrace';
const summary = await runPipeline({ logs: ['demo/logins'], store: 'mine', config: { budget: 3 } });
const alerts: Alert[] = await readAlerts('mine');
console.log(JSON.stringify({ kept: summary.funnel.kept, alerts: alerts.length }));
`;

const CDK_USER = `
import { App, Stack } from 'aws-cdk-lib';
import { Hoptrace } from 'hoptrace/cdk';
const app = new App({ outdir: 'cdk.out' });
new Hoptrace(new Stack(app, 'Security'), 'Hoptrace');
app.synth();
`;

async function projectWith(source: string) {
  const project = scratchFolder();
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await shell(`${INSTALL} ${source}`, project);
  return project;
}

/** The committed tree, so that packing never rebuilds the checkout under other tests. */
async function tarball() {
  const folder = scratchFolder();
  await shell(`git clone -q '${CHECKOUT}' . && ln -s '${CHECKOUT}/node_modules' . && npm pack --silent`, folder);
  return join(folder, `hoptrace-${manifest.version}.tgz`);
}

describe.each([
  ['a tarball', tarball],
  ['a git URL', async () => `git+file://${CHECKOUT}`],
])('installed from %s', { timeout: 300_000 }, (_, source) => {
  let project: string;

  beforeAll(async () => {
    project = await projectWith(await source());
  });

  it('runs the demo, without the CDK', async () => {
    expect(await shell('npx hoptrace demo --keep demo', project)).toMatch(/\d{8}-[0-9a-f]{10}/);
    expect(existsSync(join(project, 'node_modules/aws-cdk-lib'))).toBe(false);
  });

  it('gives a typed library, and a construct that another app can synthesize', async () => {
    await shell(`${INSTALL} ${pinned('aws-cdk-lib', 'constructs', 'typescript', '@types/node')}`, project);
    writeFileSync(join(project, 'library.ts'), LIBRARY_USER);
    writeFileSync(join(project, 'app.ts'), CDK_USER);
    await shell(
      'npx tsc --strict --module nodenext --target es2023 --types node --skipLibCheck library.ts app.ts',
      project,
    );

    const { kept, alerts } = JSON.parse(await shell('node library.js', project));
    await shell('node app.js', project);

    expect(Math.min(kept, alerts)).toBeGreaterThan(0);
    expect(readFileSync(join(project, 'cdk.out/Security.template.json'), 'utf8')).toContain(
      'AWS::StepFunctions::StateMachine',
    );
  });
});
