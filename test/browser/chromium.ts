import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { onPath } from '../aws/support/servers.ts';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome'];

/** Starts the Chromium named by HOPTRACE_CHROMIUM, or else the one on the PATH. */
export function launchChromium() {
  const executablePath = process.env.HOPTRACE_CHROMIUM ?? NAMES.flatMap(onPath)[0];
  if (!executablePath) throw new Error('Install Chromium, or give its path in HOPTRACE_CHROMIUM.');
  return chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });
}

/** The processor time that the page's thread takes to load and paint a file, which a busy machine does not stretch. */
export async function workToOpenMs(browser: Browser, path: string) {
  const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable');
  await page.goto(pathToFileURL(path).href);
  await page.evaluate('new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))');
  const { metrics } = await session.send('Performance.getMetrics');
  await page.close();
  return 1000 * (metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN);
}
