import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  findChromium,
  launchChromium,
  mainText,
  MARKUP,
  openWatchedPage,
  pageForTest,
  PHONE,
  sectionText,
  textOf,
  widthOf,
} from '../support/browser.js';
import { ACCEPT, connect } from '../support/clients.js';
import { startGateway } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { healthyPackument, riskyPackument, serveNpmMetadata, serveStandIn } from '../support/npm-metadata.js';

const chromiumPath = findChromium(process.env);

const FILES = '@modelcontextprotocol/server-filesystem';
const MEMORY = '@modelcontextprotocol/server-memory';
const BIG_NUMBER = '12345678901234567891';
const BULK_CALLS = 53;

describe.skipIf(chromiumPath === undefined)('the console', () => {
  let registry, osv, gateway, browser;

  beforeAll(async () => {
    registry = await serveNpmMetadata(
      {
        [FILES]: healthyPackument(FILES),
        [MEMORY]: riskyPackument(MEMORY, { manifest: { deprecated: MARKUP } }),
      },
      { [FILES]: 9000, [MEMORY]: 9000 },
    );
    osv = await serveStandIn((_request, response) => {
      const advisory = { id: 'TEST-1', summary: MARKUP, database_specific: { severity: 'HIGH' } };
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ vulns: [advisory] }));
    });
    gateway = await startGateway({
      config: {
        sandbox: { driver: 'namespaces' },
        scanner: { endpoints: { npm: registry.url, npmDownloads: registry.url, osv: osv.url } },
        servers: {
          files: {
            npm: `${FILES}@2026.8.31`,
            args: ['/tmp'],
            ...(!namespacesAvailable && { sandbox: 'none' }),
          },
          memory: { npm: `${MEMORY}@2026.8.31`, sandbox: 'none' },
          broken: { command: './no-such-program', sandbox: 'none' },
        },
        policy: {
          rules: [
            { id: 'everyone', effect: 'allow' },
            { id: 'ask-first', effect: 'confirm', tools: ['list_directory'] },
            { id: 'no-moves', effect: 'deny', tools: ['move_*'] },
          ],
        },
      },
    });
    await callAs('batch', Array(BULK_CALLS).fill(['files__list_allowed_directories']));
    await callAs('agent', [
      ['files__list_directory', { path: '/tmp' }],
      ['files__read_text_file', { path: '/tmp/no-such-file' }],
      ['files__move_file', { source: '/tmp/a', destination: '/tmp/b' }],
    ]);
    browser = await launchChromium(chromiumPath);
  });

  afterAll(() => Promise.all([browser?.close(), gateway?.dispose(), registry?.close(), osv?.close()]));

  async function callAs(user, calls) {
    const client = await connect(`${gateway.url}/mcp`, {
      token: await gateway.token(user),
      elicit: () => ACCEPT,
    });
    for (const [name, args] of calls) await client.call(name, args);
    await client.close();
  }

  const openPage = (options?) => pageForTest(browser, gateway.url, options);

  async function newLink(user?) {
    return (await gateway.api('POST', '/sign-in-links', { user })).link;
  }

  async function signedIn(options?) {
    const page = await openPage(options);
    await page.goto(await newLink());
    await page.getByRole('link', { name: 'files' }).waitFor();
    return page;
  }

  const rows = (page) => page.locator('tbody tr');
  const rowCount = (page) => () => rows(page).count();
  const callsUrl = (filter) =>
    `${gateway.url}/admin/#/calls?filter=${encodeURIComponent(JSON.stringify(filter))}`;

  test('a link signs in once, and not twice', async () => {
    const { link } = JSON.parse((await gateway.cli(['sign-in', '--json'])).stdout);
    const first = await openPage();
    const posted = [];
    first.on('request', (request) => request.method() === 'POST' && posted.push(request.url()));
    await first.goto(link);
    await expect.poll(mainText(first)).toContain(FILES);
    expect(first.url()).toBe(`${gateway.url}/admin/#/servers`);
    await first.reload();
    await expect.poll(mainText(first)).toContain(FILES);
    expect(posted).toEqual([`${gateway.url}/api/v1/session`]);

    const second = await openPage();
    await second.goto(link);
    await expect.poll(mainText(second)).toMatch(/has been used already.*gatehouse sign-in/);
    expect(second.url()).toBe(`${gateway.url}/admin/#/sign-in`);
  });

  test('a visitor is told how to sign in, and a link pasted into the same tab leads to where they were going', async () => {
    const page = await openPage();
    await page.goto(`${gateway.url}/admin/#/calls`);
    await expect.poll(mainText(page)).toContain('gatehouse sign-in');
    await page.goto(await newLink());
    await page.getByRole('link', { name: 'move_file' }).waitFor();
    expect(page.url()).toBe(`${gateway.url}/admin/#/calls`);
  });

  test('signing out ends the session at the gateway', async () => {
    const page = await signedIn();
    const cookies = await page.context().cookies();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await expect.poll(mainText(page)).toContain('gatehouse sign-in');

    const replay = await openPage({ storageState: { cookies, origins: [] } });
    await replay.goto(`${gateway.url}/admin/#/servers`);
    await expect.poll(mainText(replay)).toContain('gatehouse sign-in');
    expect(cookies).toHaveLength(1);
  });

  test('a session that ends leads back to the sign-in page', async () => {
    const page = await signedIn();
    await page.context().clearCookies();
    await expect.poll(mainText(page)).toContain('gatehouse sign-in');
  });

  test('an outage is reported, and signs nobody out', async () => {
    const page = await signedIn();
    await page.route('**/api/**', (route) => route.abort());
    await page.reload();
    await expect.poll(mainText(page)).toContain('The gateway cannot be reached');
    await page.unrouteAll();
    await expect.poll(mainText(page)).toContain(FILES);
  });

  test.each([
    ['auditor', FILES],
    ['approver', 'No call is waiting'],
  ])('an %s sees "%s"', async (role, text) => {
    await gateway.token(role, { kind: 'api', roles: [role] });
    const page = await openPage();
    await page.goto(await newLink(role));
    await expect.poll(mainText(page)).toContain(text);
  });

  test('servers show their state and score, and the evidence for it', async () => {
    const page = await signedIn();
    await expect.poll(textOf(rows(page).filter({ hasText: FILES }))).toMatch(/Ready .* 14 \d+ 100 Safe$/);
    await expect
      .poll(textOf(rows(page).filter({ hasText: MEMORY })))
      .toMatch(/Ready .*Unconfined \d+ \d+ 20 Risk$/);
    await expect
      .poll(textOf(rows(page).filter({ hasText: 'broken' })))
      .toMatch(/Failed .*no-such-program.* Unscored$/);

    await page.getByRole('link', { name: 'memory' }).click();
    const safety = page.getByRole('region', { name: 'Safety' });
    await expect.poll(textOf(safety)).toContain(`Deprecated Its publisher deprecated it: "${MARKUP}" −30`);
    expect(await page.locator('main img').count()).toBe(0);

    // Only a package that names a repository can have an archived one.
    await page.goto(`${gateway.url}/admin/#/servers/files/show`);
    await expect.poll(textOf(safety)).toMatch(/Could not be checked Archived repository .* fall to 75\./);
  });

  test("a server's page shows its Quality, its scan, its tools and its lint findings", async () => {
    const page = await signedIn();
    await page.getByRole('link', { name: 'files' }).click();
    await page.getByRole('region', { name: 'Design grade' }).waitFor();
    const { quality, lint } = await gateway.api('GET', '/servers/files/scan');

    await expect.poll(sectionText(page, 'Quality')).toContain(`${quality.score} out of 100`);
    const shown = await sectionText(page, 'Quality')();
    for (const { evidence } of quality.parts) expect(shown).toContain(evidence);
    expect(shown).toContain(`formula version ${quality.formulaVersion}`);
    expect(await sectionText(page, 'Scan')()).toContain(`High ${MARKUP} TEST-1 Could not be seen GitHub:`);
    expect(await sectionText(page, 'Design grade')()).toContain(`${lint.grade} ${lint.score} out of 100`);
    expect(await sectionText(page, 'Design grade')()).toContain(`Fix: ${lint.findings[0].fix}`);

    await page.getByRole('region', { name: 'Tools' }).getByRole('button', { name: 'Show all 14' }).click();
    const tool = page
      .getByRole('listitem')
      .filter({ has: page.getByRole('heading', { name: 'write_file' }) });
    await expect.poll(textOf(tool)).toMatch(/Destructive As the server claims$/);
    expect(await page.locator('main img').count()).toBe(0);
  });

  test.skipIf(!namespacesAvailable)(
    "a server's page tells the protections in force from the rest",
    async () => {
      const page = await signedIn();
      await page.getByRole('link', { name: 'files' }).click();
      const sandbox = page.getByRole('region', { name: 'Sandbox' });
      const { mechanism, protections } = await gateway.server('files');
      await expect.poll(textOf(sandbox)).toContain(`Confined by ${mechanism}`);
      expect(await sandbox.getByRole('img', { name: 'In force' }).count()).toBe(protections.length);
      expect(await sandbox.getByText('not in force').count()).toBe(12 - protections.length);
    },
  );

  test('the list of servers refreshes by itself', async () => {
    const page = await signedIn();
    await gateway.api('POST', '/servers', { name: 'late', entry: { url: `${registry.url}/mcp` } });
    onTestFinished(() => gateway.api('DELETE', '/servers/late'));
    await expect.poll(textOf(rows(page).filter({ hasText: 'late' }))).toContain('Failed');
  });

  test('calls show newest first, and their filters live in the address', async () => {
    const page = await signedIn();
    await page.getByRole('link', { name: 'Calls' }).click();
    await page.getByLabel('User').fill('agent');
    await expect.poll(rowCount(page)).toBe(3);
    await expect
      .poll(textOf(rows(page)))
      .toMatch(
        /move_file .* Denied Policy forbids it Not sent .* read_text_file .* Allowed Error .* list_directory .* Allowed Confirmed by agent OK/,
      );

    await page.getByRole('combobox', { name: 'Decision' }).click();
    await page.getByRole('option', { name: 'Denied' }).click();
    await expect.poll(rowCount(page)).toBe(1);
    await page.reload();
    await expect.poll(rowCount(page)).toBe(1);
    expect(await page.getByLabel('User').inputValue()).toBe('agent');

    await page.getByRole('link', { name: 'move_file' }).click();
    await expect.poll(mainText(page)).toMatch(/Deciding rules no-moves .* "destination": "\/tmp\/b"/);
    await page.getByRole('main').getByRole('link', { name: 'Calls', exact: true }).click();
    await expect.poll(rowCount(page)).toBe(1);

    await page.getByRole('button', { name: 'Clear filters' }).click();
    await expect.poll(rowCount(page)).toBe(50);
    expect(await page.getByLabel('User').inputValue()).toBe('');
  });

  test("a time filter is typed in the reader's zone and kept as an instant", async () => {
    const page = await signedIn({ timezoneId: 'Europe/Paris' });
    await page.getByRole('link', { name: 'Calls' }).click();
    await page.getByRole('button', { name: 'More filters' }).click();
    await page.getByLabel('Until').fill('2020-01-01T12:00');
    await expect.poll(mainText(page)).toContain('No calls match');
    expect(decodeURIComponent(page.url())).toContain('"until":"2020-01-01T11:00:00.000Z"');
    await page.reload();
    await expect.poll(() => page.getByLabel('Until').inputValue()).toBe('2020-01-01T12:00');
  });

  test('older calls are a page away, and a new filter starts from the newest', async () => {
    const page = await signedIn();
    await page.goto(callsUrl({ actor: 'batch' }));
    await page.getByRole('button', { name: 'Older' }).click();
    await expect.poll(rowCount(page)).toBe(BULK_CALLS - 50);
    expect(await page.getByRole('button', { name: 'Older' }).isDisabled()).toBe(true);
    await page.getByRole('button', { name: 'Newer' }).click();
    await expect.poll(rowCount(page)).toBe(50);

    await page.getByRole('button', { name: 'Older' }).click();
    await expect.poll(rowCount(page)).toBe(BULK_CALLS - 50);
    await page.getByLabel('User').fill('agent');
    await expect.poll(textOf(rows(page))).toContain('move_file');
  });

  test('planted markup stays text, hidden characters show, and large numbers keep their digits', async () => {
    // Sent by hand, as a client library would round the number.
    const token = await gateway.token('planter');
    const client = await connect(`${gateway.url}/mcp`, { token });
    onTestFinished(() => client.close());
    const answer = await fetch(`${gateway.url}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'mcp-session-id': client.transport.sessionId,
      },
      body: `{"jsonrpc":"2.0","id":99,"method":"tools/call","params":{"name":"files__${MARKUP}","arguments":{"note":"${MARKUP}\u202e","count":${BIG_NUMBER}}}}`,
    });
    await answer.text();

    const page = await signedIn();
    await page.goto(callsUrl({ actor: 'planter' }));
    await expect.poll(textOf(rows(page))).toContain(MARKUP);
    expect(await page.locator('main img').count()).toBe(0);
    await page.getByRole('link', { name: MARKUP }).click();
    await expect
      .poll(textOf(page.locator('pre')))
      .toBe(`{ "note": "${MARKUP}\\u202e", "count": ${BIG_NUMBER} }`);
    expect(await page.locator('main img').count()).toBe(0);
  });

  test('every page fits a phone', async () => {
    const page = await signedIn(PHONE);
    for (const [link, text] of [
      ['Servers', MEMORY],
      ['files', 'out of 100'],
      ['See its calls', 'move_file'],
      ['move_file', 'Deciding rules'],
    ]) {
      await page.getByRole('link', { name: link }).click();
      await expect.poll(mainText(page)).toContain(text);
      expect(await widthOf(page)).toBe(360);
    }
  });

  test("the gateway's content security policy is in force, and these tests would see it broken", async () => {
    const { page, problems } = await openWatchedPage(browser, gateway.url);
    onTestFinished(() => page.close());
    await page.goto(`${gateway.url}/admin/`);
    await page.evaluate(
      `document.head.append(Object.assign(document.createElement('script'), { text: 'alert(1)' }))`,
    );
    await expect.poll(() => problems).toEqual(['violation of script-src-elem']);
  });
});
