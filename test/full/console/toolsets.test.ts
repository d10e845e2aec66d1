import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { serveManifests } from '../../fixtures/manifests.mjs';
import {
  expectAccessible,
  findChromium,
  launchChromium,
  mainText,
  MARKUP,
  pageForTest,
  PHONE,
  sectionText,
  widthOf,
} from '../../support/browser.js';
import { startGateway } from '../../support/gateway.js';

const chromiumPath = findChromium(process.env);
const tool = (name, description) => ({
  name,
  description,
  inputSchema: { type: 'object' },
  annotations: { readOnlyHint: name.startsWith('get') },
});
const MANIFESTS = new Map([
  [
    'tracker',
    [tool('get_issue', 'Gets it.'), tool('get_board', MARKUP), tool('delete_issue', 'Deletes an issue.')],
  ],
  [
    'wiki',
    Array.from({ length: 130 }, (_, index) => tool(`get_page_${index}`, 'Reads one page of the wiki.')),
  ],
]);

describe.skipIf(chromiumPath === undefined)("the console's toolsets", () => {
  let fixture, gateway, browser;

  beforeAll(async () => {
    fixture = await serveManifests(MANIFESTS);
    const toolsets = { everything: { summary: MARKUP, servers: ['tracker', 'wiki'] } };
    [gateway, browser] = await Promise.all([
      startGateway({ config: { servers: fixture.entries, toolsets } }),
      launchChromium(chromiumPath),
    ]);
  });
  afterAll(() => Promise.all([browser?.close(), gateway?.dispose(), fixture?.close()]));

  async function open(path, { user, ...options }: Record<string, unknown> = {}) {
    const page = await pageForTest(browser, gateway.url, options);
    await page.goto((await gateway.api('POST', '/sign-in-links', { user })).link);
    await page.getByRole('heading', { level: 1 }).waitFor();
    await page.waitForURL((url) => !url.hash.includes('sign-in'));
    await page.goto(`${gateway.url}/admin/#${path}`);
    return page;
  }
  const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
  const listedAt = async (path) => (await (await gateway.connect('dev', { path })).listTools()).tools;

  test('an admin makes a toolset by ticking tools, describes one, and removes the toolset', async () => {
    const page = await open('/toolsets/add');
    await page.getByLabel('Name', { exact: true }).fill('Triage');
    await page.getByRole('checkbox', { name: 'tracker' }).check();
    await press(page, 'Choose tools of tracker');
    await page.getByRole('checkbox', { name: 'delete_issue' }).uncheck();
    await expect.poll(sectionText(page, 'Cost')).toContain('2 tools in full');
    await press(page, 'Save');
    await expect.poll(sectionText(page, 'About')).toContain('lower-case letters');
    await expectAccessible(page);
    await page.getByLabel('Name', { exact: true }).fill('triage');
    await press(page, 'Save');

    await press(page, 'Describe tracker__get_issue');
    await page.getByRole('textbox', { name: 'Description' }).fill('Reads one issue by its key.');
    await press(page, 'Save');
    await expect.poll(mainText(page)).toContain('Description replaced');
    expect(await listedAt('/toolsets/triage/mcp')).toMatchObject([
      { name: 'tracker__get_issue', description: 'Reads one issue by its key.' },
      { name: 'tracker__get_board' },
    ]);

    await press(page, 'Remove');
    await page.getByRole('dialog').getByRole('button', { name: 'Remove' }).click();
    await page.getByRole('heading', { name: 'Named subsets' }).waitFor();
    await expect(gateway.api('GET', '/toolsets/triage')).rejects.toThrow('404');
  });

  test("an edit that meets another admin's keeps what was typed, and shows theirs", async () => {
    await gateway.api('POST', '/toolsets', { name: 'shared', entry: { servers: ['tracker'] } });
    const page = await open('/toolsets/shared/edit');
    await page.getByLabel('Summary').fill('Mine');
    await gateway.api('PUT', '/toolsets/shared', {
      entry: { servers: ['tracker'], summary: 'Another' },
      revision: 1,
    });
    await press(page, 'Save');
    await press(page, 'See their change');
    await expect.poll(sectionText(page, 'Their change')).toMatch(/Another.*Mine/);
    await press(page, 'Save over their change');
    await expect
      .poll(() => gateway.api('GET', '/toolsets/shared'))
      .toMatchObject({ revision: 3, entry: { summary: 'Mine' } });
  });

  test('an admin sees the tokens saved, and replaces a description at every URL', async () => {
    const page = await open('/toolsets');
    const { savedTokens } = await gateway.api('GET', '/list-cost');
    await expect
      .poll(sectionText(page, 'Compact mode'))
      .toContain(`saves about ${savedTokens.toLocaleString('en-GB')} tokens`);
    await press(page, 'Replace one');
    for (const [label, option] of [
      ['Server', 'tracker'],
      ['Tool', 'delete_issue'],
    ]) {
      await page.getByRole('combobox', { name: label }).click();
      await page.getByRole('option', { name: option }).click();
    }
    await page.getByRole('textbox', { name: 'Description' }).fill('Cannot be undone.');
    await press(page, 'Save');
    await expect.poll(sectionText(page, 'Replaced descriptions')).toContain('Cannot be undone.');
    expect((await listedAt('/servers/tracker/mcp')).at(-1).description).toBe('Cannot be undone.');
    await expectAccessible(page);
  });

  test('an auditor on a phone reads a toolset, with markup as text, and has nothing to press', async () => {
    await gateway.token('reviewer', { roles: ['auditor'] });
    const page = await open('/toolsets', { user: 'reviewer', ...PHONE });
    await expect.poll(mainText(page)).toContain(MARKUP);
    expect(await mainText(page)()).not.toMatch(/New toolset|Replace one/);
    await page.getByRole('link', { name: 'everything' }).click();
    await expect.poll(sectionText(page, 'Tools')).toContain(MARKUP);
    expect(await mainText(page)()).toMatch(
      /managed in the config file.*It lists 133 tools, and some clients refuse more than 128/,
    );
    expect(await widthOf(page)).toBe(PHONE.viewport.width);
    await expectAccessible(page);
  });
});
