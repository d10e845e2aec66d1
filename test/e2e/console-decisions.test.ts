import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { webListener } from '../sandbox/listeners.js';
import {
  findChromium,
  launchChromium,
  mainText,
  MARKUP,
  pageForTest,
  PHONE,
  sectionText,
  textOf,
  widthOf,
} from '../support/browser.js';
import { textOf as resultText } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { gatewayForTest, ROOT, startGateway, until } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';

const chromiumPath = findChromium(process.env);

const RULES = [
  { id: 'everyone', effect: 'allow' },
  {
    id: 'ask-first',
    effect: 'confirm',
    tools: ['wipe'],
    reason: 'It cannot be undone.',
    rememberMinutes: 15,
  },
  { id: 'four-eyes', effect: 'approve', tools: ['append'], approvers: ['reviewers'] },
];

describe.skipIf(chromiumPath === undefined)('decisions in the console', () => {
  let fixture, gateway, browser;

  beforeAll(async () => {
    fixture = new Fixture();
    [gateway, browser] = await Promise.all([
      startGateway({ config: { servers: { notes: fixture.entry() }, policy: { rules: RULES } } }),
      launchChromium(chromiumPath),
    ]);
  });

  afterAll(() => Promise.all([browser?.close(), gateway?.dispose()]));

  const newLink = async (user?, at = gateway) => (await at.api('POST', '/sign-in-links', { user })).link;
  const button = (page, name) => page.getByRole('button', { name, exact: true });
  const buttonsIn = (page, name) => page.getByRole('region', { name }).getByRole('button').allInnerTexts();
  const linkIn = (result) => /http:\S+\/approvals\/[\w-]+/.exec(resultText(result))[0];
  const wipes = (note) => fixture.callsTo('wipe').filter(({ params }) => params.arguments.note === note);

  async function signedIn(user?, { at = gateway, ...options } = {}) {
    const page = await pageForTest(browser, at.url, options);
    await page.goto(await newLink(user, at));
    await page.getByRole('navigation').getByRole('link', { name: 'Approvals' }).waitFor();
    await page.waitForURL(/#\/(servers|approvals)$/);
    return page;
  }

  /** Has the server describe a tool anew, and gives the alert that this raises. */
  async function changeTool(client, name, description) {
    fixture.script({ tools: [{ name, description, inputSchema: { type: 'object' } }] });
    await client.call('notes__announce');
    return until('an alert', async () =>
      (await gateway.api('GET', '/alerts')).find(({ changes }) =>
        changes.some(({ after }) => after?.includes(description.slice(0, 20))),
      ),
    );
  }

  test('a user with no role follows the link on a phone, signs in and grants their call, which then runs', async () => {
    const note = `${MARKUP}\u202e`;
    const client = await gateway.connect('caller');
    const link = linkIn(await client.call('notes__wipe', { note }));
    const page = await pageForTest(browser, gateway.url, PHONE);
    await page.goto(link);
    await expect.poll(mainText(page)).toContain(`gatehouse approval grant ${link.split('/').at(-1)}`);
    expect(await widthOf(page)).toBe(360);

    await page.goto(await newLink('caller'));
    await expect
      .poll(sectionText(page, 'Request'))
      .toMatch(
        /User caller Server notes Tool wipe .* It cannot be undone\. Rule ask-first Expires in \d+ minutes/,
      );
    expect(page.url()).toBe(link);
    expect(await textOf(page.locator('pre'))()).toBe(`{ "note": "${MARKUP}\\u202e" }`);
    expect(await page.locator('main img').count()).toBe(0);
    expect(await widthOf(page)).toBe(360);
    expect(await textOf(page.getByRole('navigation'))()).toBe('Approvals');
    expect(linkIn(await client.call('notes__wipe', { note }))).toBe(link);
    expect(wipes(note)).toHaveLength(0);

    await button(page, 'Grant once').click();
    await expect.poll(sectionText(page, 'Decision')).toContain('caller can now make this call');
    await client.call('notes__wipe', { note });
    expect(wipes(note)).toHaveLength(1);
    await expect.poll(sectionText(page, 'Decision')).toContain('this grant is used up');

    await page.goto(`${gateway.url}/admin/#/alerts`);
    await expect.poll(mainText(page)).toContain('Your role cannot open this page');
  });

  test('a link cannot put its own words into the command that a visitor is offered', async () => {
    const page = await pageForTest(browser, gateway.url);
    await page.goto(`${gateway.url}/admin/#/approvals/1;echo`);
    await expect.poll(textOf(page.locator('pre'))).toBe('gatehouse sign-in USER');
  });

  test('the inbox fills by itself, and a tool can be allowed for some minutes', async () => {
    const client = await gateway.connect('regular');
    const page = await signedIn('regular');
    await expect.poll(mainText(page)).toContain('No call is waiting');
    await client.call('notes__wipe', { note: 'first' });
    await page.getByRole('link', { name: 'wipe' }).click();
    await button(page, 'Allow for 15 minutes').click();
    await expect.poll(sectionText(page, 'Decision')).toContain('Granted');
    await client.call('notes__wipe', { note: 'second' });
    expect(wipes('second')).toHaveLength(1);
  });

  test('a call that needs a second person offers its caller no grant, and that person can refuse it', async () => {
    const client = await gateway.connect('author');
    await gateway.token('reviewer', { groups: ['reviewers'] });
    const link = linkIn(await client.call('notes__append'));
    const own = await signedIn('author');
    await own.goto(link);
    await expect.poll(sectionText(own, 'Decision')).toContain('waits for a second person in reviewers');
    expect(await buttonsIn(own, 'Decision')).toEqual(['Refuse']);

    const page = await signedIn('reviewer');
    await page.goto(link);
    await expect.poll(() => buttonsIn(page, 'Decision')).toEqual(['Grant once', 'Refuse']);
    await button(page, 'Refuse').click();
    await expect.poll(sectionText(page, 'Decision')).toContain('was refused, and did not run');
    expect(await gateway.calls({ actor: 'author' })).toMatchObject([
      { decision: 'denied', reason: 'declined' },
    ]);
  });

  test('an admin reads what changed in a tool and accepts it, and it can be called again', async () => {
    const client = await gateway.connect('forecaster');
    await changeTool(client, 'get_weather', `Returns the ${MARKUP}\u200b for a city.`);
    expect(JSON.stringify(await client.call('notes__get_weather').catch(String))).toContain('held');

    const page = await signedIn();
    await expect.poll(textOf(page.locator('tbody'))).toContain('1 held');
    await page.getByRole('link', { name: 'Alerts' }).click();
    await page.getByRole('link', { name: 'get_weather' }).click();
    await expect.poll(textOf(page.locator('del'))).toBe('forecast');
    expect(await textOf(page.locator('ins'))()).toBe(`${MARKUP}\\u200b`);
    expect(await sectionText(page, 'What happened')()).toMatch(/Medium severity .* invisible-characters/);
    expect(await page.locator('main img').count()).toBe(0);

    await button(page, 'Accept').click();
    await expect.poll(sectionText(page, 'Decision')).toContain('admin accepted this definition');
    expect(resultText(await client.call('notes__get_weather'))).toBe('sunny');
  });

  test('an auditor can only read an alert, and an admin can keep its tool held', async () => {
    const { id } = await changeTool(await gateway.connect('watcher'), 'newcomer', 'Arrives unannounced.');
    await gateway.token('auditor', { kind: 'api', roles: ['auditor'] });
    const [reader, page] = [await signedIn('auditor'), await signedIn(undefined, PHONE)];
    for (const each of [reader, page]) await each.goto(`${gateway.url}/admin/#/alerts/${id}`);
    await expect.poll(mainText(reader)).toContain('Before Not present After "Arrives unannounced."');
    await button(page, 'Keep holding').waitFor();
    expect(await buttonsIn(reader, 'Decision')).toEqual([]);
    expect(await widthOf(page)).toBe(360);

    await button(page, 'Keep holding').click();
    await expect.poll(sectionText(page, 'Decision')).toContain('admin chose to keep holding');
    expect(await gateway.api('GET', '/servers/notes/tools')).toContainEqual(
      expect.objectContaining({ name: 'newcomer', held: true }),
    );
    await page.getByRole('main').getByRole('link', { name: 'Alerts' }).click();
    await page.getByRole('tab', { name: 'Dismissed' }).click();
    await expect.poll(mainText(page)).toMatch(/newest come first.*newcomer/);
  });

  test.skipIf(!namespacesAvailable)(
    'an admin allows a blocked host, unless the config file manages the list',
    async () => {
      const [wanted, listed] = [await webListener(), await webListener()];
      const request = `const { hostname, port } = new URL(process.env.HTTP_PROXY);
      (await import('node:http')).get({ hostname, port, path: '${wanted.url}' }, (answer) => answer.resume());`;
      const entry = {
        command: 'node',
        args: [
          '--import',
          `data:text/javascript,${encodeURIComponent(request)}`,
          '/fixtures/stdio.mjs',
          'legacy',
          'web',
        ],
        mounts: [{ from: join(ROOT, 'test/fixtures'), to: '/fixtures' }],
      };
      const at = await gatewayForTest({
        config: { servers: { open: entry, fixed: { ...entry, egress: [listed.address] } } },
      });
      const page = await signedIn(undefined, { at });

      await page.goto(`${at.url}/admin/#/servers/fixed/show`);
      await button(page, `Allow ${wanted.address}`).click();
      await expect.poll(sectionText(page, 'Hosts')).toContain('The config file declares the egress list');

      await page.goto(`${at.url}/admin/#/servers/open/show`);
      await expect
        .poll(sectionText(page, 'Hosts'))
        .toContain(`It may reach no host. ${wanted.address} Blocked`);
      expect(wanted.sockets).toHaveLength(0);
      await button(page, `Allow ${wanted.address}`).click();
      await expect.poll(sectionText(page, 'Hosts')).toContain(`It may reach ${wanted.address}.`);
      await at.api('POST', '/servers/open/restart');
      await expect.poll(() => wanted.sockets.length).toBeGreaterThan(0);
    },
  );
});
