import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { webListener } from '../sandbox/listeners.js';
import { mainText, MARKUP, sectionText, textOf } from '../support/browser.js';
import { row, startSource } from '../support/catalog.js';
import { textOf as resultText } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { ROOT, until } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';
import { startProvider } from '../support/oidc-provider.js';
import { personAt } from '../upstream/person.js';
import { startProtectedServer } from '../upstream/protected-server.js';
import { expectSound, noChromium, sharedConsole } from './visits.js';

const FIXTURES = join(ROOT, 'test/fixtures');

const tool = (name, description) => ({ name, description, inputSchema: { type: 'object' } });
const PLANTED = tool(MARKUP, `Draws ${MARKUP}\u202e.`);

describe.skipIf(noChromium)("an admin's work in the console", () => {
  let fixture, remote, source, gateway;

  const site = sharedConsole(async () => {
    fixture = new Fixture({ script: { tools: [PLANTED] } });
    [remote, source] = await Promise.all([fixture.listen(), startSource()]);
    const scanner = {
      endpoints: { npm: 'off' },
      crawler: { enrichRequestsPerHour: 0 },
      sources: { 'official-registry': { url: source.url } },
    };
    return { scanner, sandbox: { mountRoots: [FIXTURES] } };
  });
  beforeAll(() => void ({ gateway } = site));
  afterAll(() => Promise.all([remote?.close(), source?.close()]));

  const click = (within, name, role = 'button') => within.getByRole(role, { name, exact: true }).click();
  const switchOf = (page, name) => page.getByRole('group', { name: `Access to ${name}`, exact: true });
  const positionOf = (page, name) => textOf(switchOf(page, name).getByRole('button', { pressed: true }));
  const problemAt = (field) => () =>
    field.evaluate(
      (input) =>
        input.ariaInvalid === 'true' &&
        input.ownerDocument.getElementById(input.getAttribute('aria-describedby')).textContent,
    );
  const namesFor = async (client) => (await client.listTools()).tools.map(({ name }) => name);

  async function added(name, entry = { url: remote.url }) {
    await gateway.api('POST', '/servers', { name, entry });
    onTestFinished(() => gateway.api('DELETE', `/servers/${name}`));
    await until(name, async () => (await gateway.server(name)).state === 'ready');
  }

  test('an admin adds a server, denies a tool and accepts a change', async () => {
    const client = await gateway.connect('dev');
    const page = await site.visit('/servers');
    await click(page, 'Add a server', 'link');
    await click(page, 'URL');
    await page.getByLabel('URL').fill(remote.url);
    await page.getByLabel('Server name').fill('Notes!');
    await click(page, 'Add a header');
    await page.getByLabel('Name', { exact: true }).fill('X-Api-Key');
    await page.getByLabel('Value').fill('typed-secret');
    await click(page, 'Set up and review');
    await expect.poll(problemAt(page.getByLabel('Server name'))).toContain('1 to 24 lower-case letters');
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(
      'typed-secret',
    );
    await expectSound(page, 'add-url');
    await page.getByLabel('Server name').fill('notes');
    await click(page, 'Set up and review');

    await expect
      .poll(mainText(page))
      .toMatch(
        /No client can reach this server yet.* Design grade [A-F] .* Show all \d+ checks .* get_weather/,
      );
    await expect
      .poll(sectionText(page, 'Tools'))
      .toMatch(
        /<img src=planted onerror=alert\(1\)> Held \d+ tokens Draws <img src=planted onerror=alert\(1\)>\\u202e\./,
      );
    expect(await page.locator('main img').count()).toBe(0);
    expect(await namesFor(client)).toEqual([]);
    await expectSound(page, 'server-review');
    await click(page, 'Enable');
    await expect.poll(() => namesFor(client)).toContain('notes__strict');

    await click(page, 'Tools', 'tab');
    await click(switchOf(page, 'strict'), 'Deny');
    await expect.poll(positionOf(page, 'strict')).toBe('Deny');
    expect(await namesFor(client)).not.toContain('notes__strict');
    expect(resultText(await client.call('notes__strict', { count: 1 }))).toContain('notes:deny');
    expect(fixture.callsTo('strict')).toEqual([]);

    await click(switchOf(page, 'get_weather'), 'Allow');
    await expect
      .poll(textOf(page.getByRole('dialog')))
      .toContain('exempts the tool from the rule “destructive”');
    await click(page, 'Change the policy');
    await expect.poll(positionOf(page, 'get_weather')).toBe('Allow');

    fixture.script({ tools: [PLANTED, tool('get_weather', `Returns the ${MARKUP}\u200b for a city.`)] });
    await client.call('notes__announce');
    await until('the hold', async () => (await gateway.server('notes')).held === 2);
    expect(await namesFor(client)).not.toContain('notes__get_weather');
    await click(page, 'Overview', 'link');
    await page.getByRole('link', { name: '2 tools held' }).click();
    await click(page, MARKUP, 'link');
    await expect.poll(sectionText(page, 'Changed fields')).toContain(`Draws ${MARKUP}\\u202e.`);
    expect(await page.locator('main img').count()).toBe(0);
    await page.goBack();
    await click(page, 'get_weather', 'link');
    await expect.poll(textOf(page.locator('del'))).toBe('forecast ');
    expect(await textOf(page.locator('ins'))()).toBe(`${MARKUP}\\u200b `);
    await expectSound(page, 'alert');
    await click(page, 'Accept');
    await expect.poll(sectionText(page, 'Decision')).toContain('admin accepted this definition');
    expect(resultText(await client.call('notes__get_weather'))).toBe('sunny');
    expect(
      remote.requests.findLast(({ message }) => message.method === 'tools/call').headers['x-api-key'],
    ).toBe('typed-secret');

    await click(page, 'See its server', 'link');
    await click(page, 'History', 'tab');
    await expect.poll(sectionText(page, 'History')).toMatch(/accepted.*enabled/i);
    for (const [action, notice] of [
      ['Rescan', 'The scan has begun'],
      ['Disable', 'No client can reach it now'],
      ['Remove', 'notes was removed'],
    ]) {
      await click(page, 'Actions');
      await click(page, action, 'menuitem');
      await click(page.getByRole('dialog'), action);
      await page.getByText(notice).waitFor();
    }
    await expect.poll(mainText(page)).toContain('No servers yet');
  });

  test('two admins who edit one server get a conflict, and neither change is lost', async () => {
    await added('shared');
    const page = await site.visit('/servers/shared/settings');
    const timeout = page.getByLabel('Longest silence');
    await click(page, 'More settings');
    await timeout.fill('soon');
    await page.reload();
    await click(page, 'Save and restart');
    await expect.poll(problemAt(timeout)).toBe('Expected a number.');
    await timeout.fill('42');

    const { entry, revision } = await gateway.api('GET', '/servers/shared/entry');
    await gateway.api('PUT', '/servers/shared/entry', {
      entry: { ...entry, instances: 'per-session' },
      revision,
    });
    await click(page, 'Save and restart');
    await click(page, 'See their change');
    await expect.poll(textOf(page.locator('ins'))).toBe('session');
    await expectSound(page, 'server-settings');
    await click(page, 'Save and restart');
    await page.getByText('Saved.').waitFor();
    expect((await gateway.api('GET', '/servers/shared/entry')).entry).toMatchObject({
      instances: 'per-session',
      timeouts: { callSeconds: 42 },
    });
  });

  test('an auditor can change nothing, while an admin accepts a suggested class and keeps a new tool held', async () => {
    await added('watched');
    await gateway.token('auditor', { kind: 'api', roles: ['auditor'] });
    const [reader, page] = [
      await site.visit('/servers/watched/tools', { user: 'auditor' }),
      await site.visit('/servers/watched/tools'),
    ];
    const weather = (at) =>
      textOf(at.getByRole('listitem').filter({ has: at.getByRole('heading', { name: 'get_weather' }) }));
    await expect
      .poll(weather(reader))
      .toContain('Destructive The server makes no claim. Suggested: read Confirm');
    expect(
      await reader
        .getByRole('main')
        .getByRole('button', { name: /Deny|Change|Accept|Actions/ })
        .count(),
    ).toBe(0);
    expect(await reader.getByRole('tab', { name: 'Logs' }).count()).toBe(0);
    await click(page, 'Accept suggestions');
    await click(page, 'Accept');
    await expect.poll(weather(page)).toContain('Read Set by an admin');

    fixture.script({ tools: [tool('newcomer', 'Arrives unannounced.')] });
    await gateway.api('POST', '/servers/watched/restart');
    for (const each of [reader, page]) {
      await site.go(each, '/alerts');
      await click(each, 'newcomer', 'link');
      await expect.poll(mainText(each)).toContain('Not present before + After Arrives unannounced.');
    }
    expect(await reader.getByRole('region', { name: 'Decision' }).getByRole('button').count()).toBe(0);
    await click(page, 'Keep holding');
    await expect.poll(sectionText(page, 'Decision')).toContain('admin chose to keep holding');
    expect(await namesFor(await gateway.connect('dev'))).not.toContain('watched__newcomer');
    await site.go(page, '/alerts');
    await click(page, 'Dismissed', 'tab');
    await expect.poll(mainText(page)).toContain('newcomer');
    await expectSound(page, 'alerts');
  });

  test.skipIf(!namespacesAvailable)(
    'the overview leads to a blocked host, which an admin allows and blocks again',
    async () => {
      const wanted = await webListener();
      const request = `const { hostname, port } = new URL(process.env.HTTP_PROXY);
      (await import('node:http')).get({ hostname, port, path: '${wanted.url}' }, (answer) => answer.resume());`;
      await added('web', {
        command: 'node',
        args: [
          '--import',
          `data:text/javascript,${encodeURIComponent(request)}`,
          '/fixtures/stdio.mjs',
          'legacy',
          'web',
        ],
        mounts: [{ from: FIXTURES, to: '/fixtures' }],
      });
      await until('the attempt', async () => (await gateway.api('GET', '/blocked-hosts')).length);
      const page = await site.visit('/overview');
      await page.getByRole('link', { name: '1 host blocked for web' }).click();
      await expect
        .poll(sectionText(page, 'Hosts'))
        .toContain(`It may reach no host. ${wanted.address} Blocked`);
      expect(wanted.sockets).toHaveLength(0);
      await click(page, `Allow ${wanted.address}`);
      await expect.poll(sectionText(page, 'Hosts')).toContain('Now allowed');
      await expectSound(page, 'server-sandbox');
      expect(await gateway.api('GET', '/blocked-hosts')).toEqual([]);
      await gateway.api('POST', '/servers/web/restart');
      await expect.poll(() => wanted.sockets.length).toBeGreaterThan(0);
      await click(page, `Block ${wanted.address} again`);
      await expect.poll(sectionText(page, 'Hosts')).toContain('It may reach no host.');
    },
  );

  test("a client's config is read, its faults are shown at the field, and its servers wait for their review", async () => {
    const text = JSON.stringify({
      mcpServers: {
        pasted: { url: remote.url, headers: { Authorization: 'Bearer pasted-secret' } },
        other: { url: `${remote.url}/other` },
      },
    });
    const page = await site.visit('/servers/add?from=config');
    const field = page.getByRole('textbox', { name: 'Client config' });
    await field.fill(text.slice(0, -2));
    await click(page, 'Read it');
    await expect.poll(problemAt(field)).toMatch(/1/);
    await field.fill(text);
    await click(page, 'URL');
    await page.getByLabel('Server name').waitFor();
    await click(page, 'Client config');
    await click(page, 'Read it');
    await page.getByRole('checkbox', { name: 'other' }).uncheck();
    await expectSound(page, 'add-config');
    expect(await page.evaluate('JSON.stringify([sessionStorage, localStorage])')).not.toContain(
      'pasted-secret',
    );
    await click(page, 'Set up 1 server');
    onTestFinished(() => gateway.api('DELETE', '/servers/pasted'));
    await click(page, 'Review pasted', 'link');
    await expect.poll(sectionText(page, 'Tools')).toContain('get_weather');
    expect(await gateway.api('GET', '/servers')).toMatchObject([{ name: 'pasted', state: 'disabled' }]);
  });

  test('a server that wants an account shows its tools for review once one is connected', async () => {
    const provider = await startProvider();
    const guarded = await startProtectedServer(provider);
    const entry = { url: guarded.url, oauth: { issuer: provider.issuer, mode: 'shared' } };
    await gateway.api('POST', '/servers', { name: 'team', entry, enabled: false });
    onTestFinished(() =>
      Promise.all([gateway.api('DELETE', '/servers/team'), guarded.close(), provider.close()]),
    );
    const page = await site.visit('/servers/team/review');
    await expect
      .poll(sectionText(page, 'Accounts'))
      .toMatch(/Connect the account .* No account is connected/);
    await (await personAt(gateway, provider, 'owner', ['admin'])).connect('team');
    await expect.poll(mainText(page)).toMatch(/owner Connected just now.* whoami/);
    await expectSound(page, 'server-accounts');
    await click(page, 'Disconnect owner');
    await click(page, 'Disconnect');
    await expect.poll(sectionText(page, 'Accounts')).toContain('No account is connected');
  });

  test('an admin watches a crawl, finds a server in the catalog and adds it', async () => {
    const headers = [{ name: 'X-Key', description: MARKUP, isRequired: true, isSecret: true }];
    const remotes = [{ type: 'streamable-http', url: remote.url.replace('http:', 'https:'), headers }];
    const repository = { url: 'javascript:alert(1)', source: 'github' };
    source.rows = [
      row('com.example/notes'),
      row('com.example/wiki', { description: `Finds pages ${MARKUP}`, packages: [], remotes, repository }),
    ];
    const page = await site.visit('/catalog/sources');
    await click(page, 'Crawl official-registry');
    await page.getByLabel('At most').fill('0');
    await click(page, 'Start the crawl');
    await expect.poll(problemAt(page.getByLabel('At most'))).toBeTruthy();
    await page.getByLabel('At most').fill('10');
    await click(page, 'Start the crawl');
    await expect
      .poll(sectionText(page, 'Crawls'))
      .toContain('Done official-registry: 2 records, to its end. 2 added');
    await expectSound(page, 'catalog-sources');

    await click(page, 'Search', 'tab');
    const found = textOf(page.locator('tbody a'));
    await expect.poll(found).toMatch(/notes.*wiki|wiki.*notes/);
    await page.getByRole('combobox', { name: 'Start test' }).click();
    await click(page, 'Verified', 'option');
    await click(page, 'Clear filters');
    await expect.poll(found).toContain('notes');
    await page.getByRole('searchbox').fill('pages');
    await expect.poll(found).toBe('com.example/wiki');
    await page.reload();
    await expect.poll(found).toBe('com.example/wiki');
    await expectSound(page, 'catalog');

    await click(page, 'com.example/wiki', 'link');
    await expect.poll(mainText(page)).toMatch(/Finds pages <img .* What official-registry says/);
    expect(await page.locator('main img, a[href^=javascript]').count()).toBe(0);
    await expectSound(page, 'catalog-entry');
    await click(page, 'Add this server', 'link');
    await click(page, 'Set up and review');
    await expect.poll(problemAt(page.getByLabel('X-Key'))).toBe('The server needs this.');
    await expectSound(page, 'add-catalog');
    await page.getByLabel('X-Key').fill('catalog-secret');
    await click(page, 'Set up and review');
    await expect.poll(sectionText(page, 'Review')).toMatch(/Show all \d+ checks/);
    const { entry } = await gateway.api('GET', '/servers/wiki/entry');
    const { name } = (await gateway.api('GET', '/secrets')).find(({ usedBy }) => usedBy.includes('wiki'));
    expect(entry).toMatchObject({ reach: 'public', headers: { 'X-Key': `\${secret:${name}}` } });
    expect((await gateway.server('wiki')).enabled).toBe(false);
  });
});
