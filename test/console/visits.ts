import { join } from 'node:path';
import { afterAll, beforeAll, expect } from 'vitest';
import {
  expectAccessible,
  findChromium,
  launchChromium,
  pageForTest,
  PHONE,
  widthOf,
} from '../support/browser.js';
import { startGateway } from '../support/gateway.js';

const chromiumPath = findChromium(process.env);
export const noChromium = chromiumPath === undefined;

/** One gateway and one browser for the tests of a file. `configOf` runs just before the gateway starts. */
export function sharedConsole(configOf) {
  const site = {
    open: (options?) => pageForTest(site.browser, site.gateway.url, options),
    async linkFor(user?) {
      return (await site.gateway.api('POST', '/sign-in-links', { user })).link;
    },
    async signIn(page, user) {
      const code = (await site.linkFor(user)).split('code=')[1];
      await page.request.post(`${site.gateway.url}/api/v1/session`, { data: { code } });
    },
    /** A page at `path`, signed in as `user`, or as the admin. */
    async visit(path, { user, ...options } = {}) {
      const page = await site.open(options);
      await site.signIn(page, user);
      await site.go(page, path);
      return page;
    },
    go: (page, path) => page.goto(`${site.gateway.url}/admin/#${path}`),
  };
  beforeAll(async () => {
    const config = await configOf();
    [site.gateway, site.browser] = await Promise.all([
      startGateway({ config }),
      launchChromium(chromiumPath),
    ]);
  });
  afterAll(() => Promise.all([site.browser?.close(), site.gateway?.dispose()]));
  return site;
}

export const button = (within, name) => within.getByRole('button', { name, exact: true });
export const section = (page, name) => page.getByRole('region', { name, exact: true });

export async function choose(page, label, option) {
  await page.getByRole('combobox', { name: label }).click();
  await page.getByRole('option', { name: option, exact: true }).click();
}

/** The page as it stands passes axe, fits a phone and holds no planted markup. TEST_SCREENSHOTS names a folder for pictures. */
export async function expectSound(page, name) {
  const size = page.viewportSize();
  await expectAccessible(page);
  expect(await page.locator('img[src="planted"]').count()).toBe(0);
  for (const viewport of [PHONE.viewport, { width: 1280, height: 900 }]) {
    await page.setViewportSize(viewport);
    await expect.poll(() => widthOf(page), { message: name }).toBeLessThanOrEqual(viewport.width);
    if (process.env.TEST_SCREENSHOTS)
      await page.screenshot({
        path: join(process.env.TEST_SCREENSHOTS, `${name}-${viewport.width}.png`),
        fullPage: true,
      });
  }
  await page.setViewportSize(size);
}
