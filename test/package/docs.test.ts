import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { CLI } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { CHECKOUT, shell } from './shell.ts';

const PAGES = ['README.md', ...readdirSync(join(CHECKOUT, 'docs')).map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md'))
  .map((page) => ({ page, text: readFileSync(join(CHECKOUT, page), 'utf8') }));

/** Blocks marked `console` need AWS, outside data or the checkout, and are not run. */
const scriptOf = (text: string) => [...text.matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block).join('\n');

it.each(PAGES.filter(({ text }) => scriptOf(text)))(
  'the commands in $page run',
  { timeout: 300_000 },
  async ({ text }) => {
    const folder = scratchFolder();
    const bin = join(folder, 'node_modules/.bin');
    mkdirSync(bin, { recursive: true });
    symlinkSync(CLI, join(bin, 'hoptrace'));
    symlinkSync(join(CHECKOUT, 'examples'), join(folder, 'examples'));
    await expect(shell(scriptOf(text), folder, { PATH: bin + delimiter + process.env.PATH })).resolves.toMatch(/\S/);
  },
);

it.each(PAGES)('the links in $page lead somewhere', ({ page, text }) => {
  const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(join(CHECKOUT, dirname(page), target)))).toEqual([]);
});
