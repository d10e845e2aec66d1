import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';

/** The first is the same engine without a window's furniture, which costs more to draw than the console does. */
const PROGRAMS = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome-stable',
  'google-chrome',
];

/** The browser makes no request of its own, and no name resolves, so a test reaches nothing but loopback. */
const OFFLINE_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-domain-reliability',
  '--disable-sync',
  '--no-pings',
  '--no-proxy-server',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** CHROMIUM_PATH, or else the first Chromium on PATH. */
export function findChromium(env: NodeJS.ProcessEnv): string | undefined {
  const folders = (env.PATH ?? '').split(delimiter);
  const candidates = PROGRAMS.flatMap((program) => folders.map((folder) => join(folder, program)));
  return env.CHROMIUM_PATH || candidates.find((path) => existsSync(path));
}

export function launchChromium(executablePath: string | undefined): Promise<Browser> {
  return chromium.launch({ executablePath, args: [...OFFLINE_FLAGS, '--disable-gpu'] });
}

export interface WatchedPage {
  readonly page: Page;
  /** Requests to another origin, breaches of the content security policy, uncaught errors and dialogs. */
  readonly problems: string[];
}

/** A page with cookies and storage of its own. */
export async function openWatchedPage(
  browser: Browser,
  origin: string,
  options: BrowserContextOptions = {},
): Promise<WatchedPage> {
  const page = await browser.newPage({ locale: 'en-GB', timezoneId: 'Europe/Paris', ...options });
  const problems: string[] = [];
  page.on('request', (request) => {
    if (new URL(request.url()).origin !== origin) problems.push(`request to ${request.url()}`);
  });
  page.on('pageerror', (error) => problems.push(`uncaught ${error.message}`));
  page.on('dialog', (dialog) => {
    problems.push(`dialog ${dialog.message()}`);
    void dialog.dismiss();
  });
  await page.exposeFunction('reportViolation', (directive: string) =>
    problems.push(`violation of ${directive}`),
  );
  await page.addInitScript(
    `addEventListener('securitypolicyviolation', (event) => reportViolation(event.effectiveDirective))`,
  );
  return { page, problems };
}

/** A page for one test, which then also fails on any of the page's problems. */
export async function pageForTest(
  browser: Browser,
  origin: string,
  options?: BrowserContextOptions,
): Promise<Page> {
  const { page, problems } = await openWatchedPage(browser, origin, options);
  onTestFinished(async () => {
    await page.close();
    expect(problems).toEqual([]);
  });
  return page;
}

export const PHONE = { viewport: { width: 360, height: 740 } };
export const MARKUP = '<img src=planted onerror=alert(1)>';

/** For `expect.poll`: the visible text, on one line. */
export const textOf = (locator: Locator) => async () =>
  (await locator.allInnerTexts()).join(' ').replace(/\s+/g, ' ');
export const mainText = (page: Page) => textOf(page.getByRole('main'));
export const sectionText = (page: Page, name: string) => textOf(page.getByRole('region', { name }));
export const widthOf = (page: Page) => page.evaluate('document.documentElement.scrollWidth');

/** Transitions are off, or axe would measure colours on their way from one theme to the other. */
const SERIOUS_VIOLATIONS = `(async () => {
  document.head.appendChild(document.createElement('style')).textContent = '* { transition: none !important }';
  const { violations } = await axe.run({ resultTypes: ['violations'] });
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => [id, html, failureSummary].join(' ')));
})()`;

/** What axe finds serious or critical on the page as it stands, in the light theme and, in a full run, the dark. */
export async function expectAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source);
  for (const colorScheme of process.env.TEST_FULL ? (['dark', 'light'] as const) : (['light'] as const)) {
    await page.emulateMedia({ colorScheme });
    await page
      .getByRole('button', { name: `Use the ${colorScheme} theme`, includeHidden: true })
      .waitFor({ state: 'detached' });
    expect(await page.evaluate(SERIOUS_VIOLATIONS), `${page.url()} in the ${colorScheme} theme`).toEqual([]);
  }
}
