import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { expectSound, noChromium, sharedConsole } from '../../console/visits.js';
import {
  mainText,
  MARKUP,
  openWatchedPage,
  PHONE,
  sectionText,
  textOf,
  widthOf,
} from '../../support/browser.js';
import { ACCEPT, connect } from '../../support/clients.js';
import { namespacesAvailable } from '../../support/namespaces.js';
import {
  healthyPackument,
  riskyPackument,
  serveNpmMetadata,
  serveStandIn,
} from '../../support/npm-metadata.js';

const FILES = '@modelcontextprotocol/server-filesystem';
const MEMORY = '@modelcontextprotocol/server-memory';

describe.skipIf(noChromium)('the console', () => {
  let registry, osv, gateway;

  const site = sharedConsole(async () => {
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
    return {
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
    };
  });

  beforeAll(async () => {
    ({ gateway } = site);
    await callAs('agent', [
      ['files__list_directory', { path: '/tmp' }],
      ['files__read_text_file', { path: '/tmp/no-such-file' }],
      ['files__move_file', { source: '/tmp/a', destination: '/tmp/b' }],
    ]);
  });

  afterAll(() => Promise.all([registry?.close(), osv?.close()]));

  async function callAs(user, calls) {
    const client = await connect(`${gateway.url}/mcp`, {
      token: await gateway.token(user),
      elicit: () => ACCEPT,
    });
    for (const [name, args] of calls) await client.call(name, args);
    await client.close();
  }

  async function signedIn(path = '/servers', options?) {
    const page = await site.visit(path, options);
    await page.getByRole('heading', { level: 1 }).waitFor();
    return page;
  }

  const rows = (page) => page.locator('tbody tr');
  const at = (path) => `${gateway.url}/admin/#${path}`;

  test('a link signs in once, and not twice', async () => {
    const { link } = JSON.parse((await gateway.cli(['sign-in', '--json'])).stdout);
    const first = await site.open();
    const posted = [];
    first.on('request', (request) => request.method() === 'POST' && posted.push(request.url()));
    await first.goto(link);
    await expect.poll(mainText(first)).toContain('Top users');
    expect(first.url()).toBe(at('/overview'));
    await first.reload();
    await expect.poll(mainText(first)).toContain('Top users');
    expect(posted).toEqual([`${gateway.url}/api/v1/session`]);

    const second = await site.open();
    await second.goto(link);
    await expect.poll(mainText(second)).toMatch(/has been used already.*gatehouse sign-in/);
    expect(second.url()).toBe(`${gateway.url}/admin/#/sign-in`);
  });

  test('a visitor is told how to sign in, and a link pasted into the same tab leads to where they were going', async () => {
    const page = await site.open();
    await page.goto(`${gateway.url}/admin/#/calls`);
    await expect.poll(mainText(page)).toContain('gatehouse sign-in');
    await page.goto(await site.linkFor());
    await page.getByRole('link', { name: 'move_file' }).waitFor();
    expect(page.url()).toBe(`${gateway.url}/admin/#/calls`);
  });

  test('signing out ends the session at the gateway', async () => {
    const page = await signedIn();
    const cookies = await page.context().cookies();
    await page.getByRole('button', { name: 'Sign out' }).click();
    await expect.poll(mainText(page)).toContain('gatehouse sign-in');

    const replay = await site.open({ storageState: { cookies, origins: [] } });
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
    [
      'auditor',
      /^Watch Overview Approvals Alerts Audit Provide Servers Catalog .* Policy/,
      'Needs attention',
    ],
    ['approver', /^Approvals( Connect)?$/, 'No call is waiting'],
  ])('an %s is offered only what that role may use', async (role, navigation, firstPage) => {
    await gateway.token(role, { kind: 'api', roles: [role] });
    const page = await site.open();
    await page.goto(await site.linkFor(role));
    await expect.poll(mainText(page)).toContain(firstPage);
    expect(await textOf(page.getByRole('navigation'))()).toMatch(navigation);
    await page.goto(at('/servers/add'));
    await expect.poll(mainText(page)).toContain('Your role cannot open this page It needs the admin role');
  });

  test('the overview counts the calls, names what fails, and says that the log verifies', async () => {
    const page = await signedIn('/overview');
    await expect.poll(sectionText(page, 'Needs attention')).toContain('1 server failing broken');
    await expect
      .poll(mainText(page))
      .toMatch(/The audit log verifies.*Calls 3 2 were sent Refused 1 33.3% of calls Errors 1 /);
    expect(await sectionText(page, 'Top tools')()).toContain('files · move_file 1 refused 1');
    expect(await sectionText(page, 'Top users')()).toContain('agent 1 refused 3');
    await expect.poll(sectionText(page, 'Latency')).toMatch(/Median 95th percentile.* ms/);
    await expectSound(page, 'overview');
    await page.getByRole('link', { name: 'files · move_file' }).click();
    await expect.poll(() => rows(page).count()).toBe(1);
  });

  test('servers show their state and score, and the evidence for it', async () => {
    const page = await signedIn();
    await expect
      .poll(textOf(rows(page).filter({ hasText: FILES })))
      .toMatch(/Config file .* Ready .* 100 Safe \d+ [A-F] 14 \d,\d{3}$/);
    await expect.poll(textOf(rows(page).filter({ hasText: MEMORY }))).toMatch(/Ready Unconfined .* 20 Risk/);
    await expect
      .poll(textOf(rows(page).filter({ hasText: 'broken' })))
      .toMatch(/Failed .*no-such-program.* Unscored/);
    await expectSound(page, 'servers');

    await page.getByRole('link', { name: 'memory' }).click();
    const safety = page.getByRole('region', { name: 'Safety' });
    await expect.poll(textOf(safety)).toContain(`Deprecated Its publisher deprecated it: "${MARKUP}" −30`);
    expect(await page.locator('main img').count()).toBe(0);

    // Only a package that names a repository can have an archived one.
    await page.goto(`${gateway.url}/admin/#/servers/files/show`);
    await expect.poll(textOf(safety)).toMatch(/Could not be checked Archived repository .* fall to 75\./);
  });

  test("a server's page shows its Quality, its scan, its tools and its lint findings", async () => {
    const page = await signedIn('/servers/files/show');
    await page.getByRole('region', { name: 'Scan' }).waitFor();
    const { quality, lint } = await gateway.api('GET', '/servers/files/scan');

    await expect.poll(sectionText(page, 'Quality')).toContain(`${quality.score} out of 100`);
    const shown = await sectionText(page, 'Quality')();
    for (const { evidence } of quality.parts) expect(shown).toContain(evidence);
    expect(shown).toContain(`formula version ${quality.formulaVersion}`);
    expect(await sectionText(page, 'Scan')()).toContain(`High ${MARKUP} TEST-1 Could not be seen GitHub:`);
    await expectSound(page, 'server-summary');

    await page.getByRole('tab', { name: 'Tools' }).click();
    await expect.poll(sectionText(page, 'Design grade')).toContain(`${lint.grade} ${lint.score} out of 100`);
    expect(await sectionText(page, 'Design grade')()).toContain(`Fix: ${lint.findings[0].fix}`);

    const tool = page
      .getByRole('listitem')
      .filter({ has: page.getByRole('heading', { name: 'write_file' }) });
    const { tokens } = lint.tools.find(({ name }) => name === 'write_file');
    await expect
      .poll(textOf(tool))
      .toMatch(new RegExp(`^write_file ${tokens} tokens .* Destructive As the server claims Change Allow$`));
    expect(await sectionText(page, 'Tools')()).toMatch(
      /is managed in the config file.* Deny By the rule “no-moves”/,
    );
    expect(await page.getByRole('button', { name: 'Deny' }).count()).toBe(0);
  });

  test("a server's output is followed live, and what the config file declares cannot be edited", async () => {
    const page = await signedIn('/servers/files/logs');
    const starts = async () => (await textOf(page.getByRole('log'))()).split('running on stdio').length - 1;
    await expect.poll(starts).toBeGreaterThan(0);
    const before = await starts();
    await page.getByRole('button', { name: 'Actions' }).click();
    expect(await page.getByRole('menuitem').allInnerTexts()).toEqual(['Restart', 'Rescan', 'Upgrade']);
    await page.getByRole('menuitem', { name: 'Restart' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Restart' }).click();
    await page.getByText('It was restarted.').waitFor();
    await expect.poll(starts).toBeGreaterThan(before);
    await expectSound(page, 'server-logs');

    await page.getByRole('tab', { name: 'Settings' }).click();
    await expect.poll(sectionText(page, 'Settings')).toMatch(/managed in the config file.* args\[0\]: \/tmp/);
    expect(await page.getByRole('textbox').count()).toBe(0);
  });

  test.skipIf(!namespacesAvailable)(
    'a risky package shows its scores before it is enabled, and enabling it takes a second yes',
    async () => {
      const page = await signedIn('/servers/add');
      await page.getByLabel('npm package').fill(`${MEMORY}@2026.8.31`);
      await page.getByRole('button', { name: 'Set up and review' }).click();
      await page.getByText('There is already a server named "memory".').waitFor();
      await page.getByLabel('Server name').fill('graph');
      await page.getByRole('button', { name: 'Set up and review' }).click();
      onTestFinished(() => gateway.api('DELETE', '/servers/graph'));

      await expect
        .poll(mainText(page), { timeout: 90_000 })
        .toMatch(/Safety 20 Risk .* Show all \d+ checks .* create_entities/);
      await page.getByRole('button', { name: 'Enable' }).click();
      await expect.poll(textOf(page.getByRole('dialog'))).toContain('Its Safety score is in the risk band.');
      expect((await gateway.server('graph')).state).toBe('disabled');
    },
  );

  test.skipIf(!namespacesAvailable)(
    "a server's page tells the protections in force from the rest",
    async () => {
      const page = await signedIn('/servers/files/sandbox');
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

  test('on a phone the navigation is behind a button, and the pages fit', async () => {
    const page = await signedIn('/overview', PHONE);
    await page.getByRole('button', { name: 'Menu' }).click();
    await page.getByRole('link', { name: 'Servers' }).click();
    await expect.poll(mainText(page)).toContain(MEMORY);
    for (const [path, text] of [
      ['/servers/files/tools', 'Fix:'],
      ['/servers/files/history', 'installed'],
      ['/servers/add', 'More settings'],
      ['/catalog', 'The catalog is empty'],
      ['/alerts', 'No open alerts'],
    ]) {
      await page.goto(at(path));
      await expect.poll(mainText(page)).toContain(text);
      expect({ path, width: await widthOf(page) }).toEqual({ path, width: 360 });
    }
  });

  test("the gateway's content security policy is in force, and these tests would see it broken", async () => {
    const { page, problems } = await openWatchedPage(site.browser, gateway.url);
    onTestFinished(() => page.close());
    await page.goto(`${gateway.url}/admin/`);
    await page.evaluate(
      `document.head.append(Object.assign(document.createElement('script'), { text: 'alert(1)' }))`,
    );
    await expect.poll(() => problems).toEqual(['violation of script-src-elem']);
  });
});
