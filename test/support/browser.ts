import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';

const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];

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
  return chromium.launch({ executablePath, args: OFFLINE_FLAGS });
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
