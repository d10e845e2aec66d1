import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { HEC_TOKEN, httpReceiver } from '../../audit/receivers.js';
import { mainText, MARKUP, openWatchedPage, sectionText, textOf } from '../../support/browser.js';
import { Fixture } from '../../support/fixture.js';
import { startProvider } from '../../support/oidc-provider.js';
import { startProtectedServer } from '../../upstream/protected-server.js';
import { button, choose, expectSound, noChromium, section, sharedConsole } from '../../console/visits.js';

const RULES = [
  { id: 'everyone', effect: 'allow' },
  { id: 'ask-first', effect: 'confirm', tools: ['wipe'] },
];

describe.skipIf(noChromium)('people, secrets and targets in the console', () => {
  let receiver, provider, wiki;
  const site = sharedConsole(async () => {
    [receiver, provider] = await Promise.all([httpReceiver(), startProvider()]);
    wiki = await startProtectedServer(provider);
    const { issuer } = provider;
    return {
      servers: { notes: new Fixture().entry(), wiki: { url: wiki.url, oauth: { issuer } } },
      signIn: {
        providers: { corp: { issuer, clientId: 'gatehouse', mappings: { Staff: { groups: ['staff'] } } } },
      },
      policy: { rules: RULES },
      notifications: { chat: { url: `${receiver.url}/hook`, format: 'slack' } },
    };
  });
  afterAll(() => Promise.all([receiver?.close(), wiki?.close(), provider?.close()]));

  const userNamed = async (name) =>
    (await site.gateway.api('GET', '/users')).find((user) => user.name === name);
  const dialog = (page) => page.getByRole('dialog');
  async function submit(page, verb) {
    await button(dialog(page), verb).click();
    await dialog(page).waitFor({ state: 'detached' });
  }

  test('an admin adds a user, gives them a token that works, and revokes it', async () => {
    const page = await site.visit('/people');
    await button(page, 'Add a user').click();
    await dialog(page).getByLabel('Name').fill('any*one');
    await dialog(page).getByLabel('Groups').fill(MARKUP);
    await dialog(page).getByLabel('Approver').check();
    await button(page, 'Add').click();
    await expect.poll(() => dialog(page).getByLabel('Name').getAttribute('aria-invalid')).toBe('true');
    await dialog(page).getByLabel('Name').fill('reviewer');
    await submit(page, 'Add');
    expect(await userNamed('reviewer')).toMatchObject({ groups: [MARKUP], roles: ['approver'] });

    await button(page, 'Create a token').click();
    await dialog(page).getByLabel('Name').fill('Laptop');
    await submit(page, 'Create');
    const token = await section(page, 'Tokens').getByRole('alert').locator('bdi').innerText();
    const client = await site.gateway.connect('reviewer', { token });
    await expectSound(page, 'user');

    for (const [path, text] of [
      ['', `reviewer Approver In ${MARKUP}`],
      ['/groups', `${MARKUP} 1 member reviewer`],
      ['/roles', 'groups of its own. reviewer'],
      ['/tokens', 'reviewer · Laptop'],
    ]) {
      await site.go(page, `/people${path}`);
      await expect.poll(mainText(page)).toContain(text);
      await expectSound(page, `people${path.replace('/', '-')}`);
    }
    await button(page, 'Revoke Laptop').click();
    await submit(page, 'Revoke');
    await expect(client.call('notes__echo')).rejects.toThrow(/token|401|closed/i);
  });

  test("an admin is shown another's change to a user before replacing it", async () => {
    const { id, revision } = await site.gateway.api('POST', '/users', { name: 'dev' });
    const page = await site.visit(`/people/users/${id}`);
    await page.getByLabel('Auditor').check();
    await site.gateway.api('PUT', `/users/${id}`, { revision, groups: ['finance'] });
    await button(page, 'Save').click();
    await button(page, 'See their change').click();
    await expect.poll(sectionText(page, 'Access')).toContain('Groups are now: finance');
    expect(await userNamed('dev')).toMatchObject({ groups: ['finance'], roles: [] });
    await button(page, 'Save mine instead').click();
    await expect.poll(() => userNamed('dev')).toMatchObject({ groups: [], roles: ['auditor'] });
  });

  test("an admin starts a group and maps a provider's, beside those of the config file", async () => {
    await site.gateway.api('POST', '/users', { name: 'clerk', groups: ['office'] });
    const page = await site.visit('/people/groups');
    await button(page, 'Add a group').click();
    await dialog(page).getByLabel('Name').fill('payroll');
    await choose(page, 'Its first member', 'clerk');
    await submit(page, 'Add');
    expect((await userNamed('clerk')).groups).toEqual(['office', 'payroll']);

    await button(page, 'Map a group').click();
    await dialog(page).getByLabel('Its name or ID').fill('Accounts');
    await choose(page, 'Groups', 'payroll');
    await submit(page, 'Add');
    const mappings = sectionText(page, 'Groups of identity providers');
    await expect.poll(mappings).toMatch(/Accounts at \w+ Its members join payroll\. Remove/);
    expect(await mappings()).toMatch(
      /Staff at \w+ Managed in the config file Its members join staff\.(?! Remove)/,
    );
  });

  test('a user connects their own account at a remote server, and can disconnect it', async () => {
    const client = await site.gateway.connect('writer');
    const { page, problems } = await openWatchedPage(site.browser, site.gateway.url);
    onTestFinished(() => page.close());
    await site.signIn(page, 'writer');
    await site.go(page, '/connect?server=wiki');
    await button(page, 'Connect wiki').click();
    await page.waitForURL((url) => url.origin === provider.issuer);
    await page.getByLabel('Account').fill('writer-at-wiki');
    await button(page, 'Sign in').click();
    await expect.poll(mainText(page)).toContain('wiki is connected');
    await expect
      .poll(async () => JSON.stringify(await client.call('wiki__whoami').catch(String)))
      .toContain('writer-at-wiki');
    await button(page, 'Disconnect wiki').click();
    await submit(page, 'Disconnect');
    await expect.poll(mainText(page)).toContain('wiki Not connected');
    expect(problems.filter((problem) => !problem.startsWith(`request to ${provider.issuer}/`))).toEqual([]);
  });

  test('a secret and an export target are added, deliver, and never show their credentials again', async () => {
    const page = await site.visit('/secrets');
    await button(page, 'Add a secret').click();
    await dialog(page).getByLabel('Name').fill('hec');
    await dialog(page).getByLabel('Value').fill(HEC_TOKEN);
    await submit(page, 'Store');

    await site.go(page, '/targets');
    await button(section(page, 'Export of the record'), 'Add a target').click();
    await dialog(page).getByLabel('Name').fill('siem');
    await choose(page, 'Kind', 'Splunk');
    await dialog(page).getByLabel('URL').fill('not an address');
    await dialog(page).getByLabel('Value').fill('Splunk ${secret:hec}');
    await button(page, 'Add a header').click();
    await dialog(page).getByLabel('Header', { exact: true }).last().fill('X-Key');
    await dialog(page).getByLabel('Value').last().fill('typed-credential');
    await button(page, 'Save').click();
    await expect.poll(() => dialog(page).getByLabel('URL').getAttribute('aria-invalid')).toBe('true');
    await dialog(page).getByLabel('URL').fill(`${receiver.url}/services/collector/event`);
    await submit(page, 'Save');
    await expect.poll(() => receiver.received['/services/collector/event'].length).toBeGreaterThan(0);

    await button(page, 'Send a test to chat').click();
    await expect
      .poll(sectionText(page, 'Notifications'))
      .toMatch(/chat Up to date Managed in the config file .* Delivered Send a test$/);
    await expectSound(page, 'targets');

    await button(page, 'Edit siem').click();
    expect(await dialog(page).getByLabel('Value').last().inputValue()).toBe('');
    const [{ settings, revision }] = await site.gateway.api('GET', '/export-targets');
    await site.gateway.api('PUT', '/export-targets/siem', {
      settings: { ...settings, format: 'ocsf' },
      revision,
    });
    await button(page, 'Save').click();
    await expect.poll(textOf(dialog(page).locator('ins'))).toBe('ocsf');
    await expectSound(page, 'target');
    await submit(page, 'Save mine instead');
    expect(await site.gateway.api('GET', '/export-targets')).toMatchObject([{ settings }]);

    await site.go(page, '/secrets');
    await expect.poll(mainText(page)).toContain('used by the target siem');
    await expectSound(page, 'secrets');
    expect(await page.content()).not.toContain(HEC_TOKEN);
    await site.go(page, '/policy');
    await expect.poll(mainText(page)).toContain('The policy is managed in the config file');
    await expect.poll(mainText(page)).toContain('ask-first');
    expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual(['Form', 'YAML']);
  });

  test('a user with no role connects a client with the snippet, and sees only what is their own', async () => {
    const other = await site.gateway.connect('neighbour');
    for (const tool of ['get_weather', 'wipe']) await other.call(`notes__${tool}`);
    await site.gateway.api('POST', '/users', { name: 'newcomer' });
    const page = await site.visit('/connect', { user: 'newcomer' });
    await expect.poll(sectionText(page, 'Your calls')).toContain('None yet');
    expect(await sectionText(page, 'Your tokens')()).toContain('None yet');
    expect(await section(page, 'Your calls that wait').count()).toBe(0);
    expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
      'Approvals',
      'Connect',
    ]);

    await choose(page, 'Your client', 'Cursor');
    await button(page, 'Make a token and fill it in').click();
    await expect.poll(textOf(page.locator('pre'))).toContain('gth_');
    const [{ url, headers }] = Object.values(JSON.parse(await page.locator('pre').innerText()).mcpServers);
    expect(url).toBe(`${site.gateway.url}/mcp`);
    const client = await site.gateway.connect('newcomer', {
      token: headers.Authorization.replace('Bearer ', ''),
    });
    for (const tool of ['echo', 'wipe']) await client.call(`notes__${tool}`);
    await expect
      .poll(sectionText(page, 'Your calls that wait'))
      .toContain('wipe on notes Waits for your confirmation');
    await expect.poll(() => section(page, 'Your calls').getByRole('listitem').count()).toBe(2);
    expect(await sectionText(page, 'Your tokens')()).toContain('Cursor');
    expect(await mainText(page)()).not.toMatch(/neighbour|get_weather/);
    await expectSound(page, 'connect');

    for (const path of ['/people', '/calls', '/policy', '/secrets', '/targets']) {
      await site.go(page, path);
      await expect.poll(mainText(page)).toContain('Your role cannot open this page');
    }
  });
});
