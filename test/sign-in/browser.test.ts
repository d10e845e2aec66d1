import { once } from 'node:events';
import { createServer } from 'node:http';
import * as v2 from '@modelcontextprotocol/client';
import { Client as V1Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import {
  expectAccessible,
  findChromium,
  launchChromium,
  mainText,
  MARKUP,
  openWatchedPage,
  PHONE,
  widthOf,
} from '../support/browser.js';
import { textOf } from '../support/clients.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { startProvider } from '../support/oidc-provider.js';
import { corpSettings, GATEWAY_CLIENT } from './stand-ins.js';

const PASSWORD = 'correct horse battery';
const INFO = { name: 'test-client', version: '1.0.0' };
const SDKS = {
  v1: { newClient: () => new V1Client(INFO), Transport: StreamableHTTPClientTransport },
  v2: {
    newClient: () => new v2.Client(INFO, { versionNegotiation: { mode: 'auto' } }),
    Transport: v2.StreamableHTTPClientTransport,
  },
};
const chromium = findChromium(process.env);
const SOON = { timeout: 20_000 };

describe.skipIf(!chromium)('signing in, in a browser', () => {
  let corp;
  let gateway;
  let browser;
  let receiver;
  let callbackUrl;

  beforeAll(async () => {
    corp = await startProvider({
      clients: [GATEWAY_CLIENT],
      accounts: { member: { groups: ['engineering'] } },
    });
    const config = {
      servers: { it: new Fixture().entry() },
      policy: ALLOW_ALL,
      signIn: { providers: { corp: corpSettings(corp) } },
    };
    [gateway, browser] = await Promise.all([
      startGateway({ config, env: { CORP_SECRET: GATEWAY_CLIENT.client_secret } }),
      launchChromium(chromium),
    ]);
    await gateway.api('POST', '/users', { name: 'dev', password: PASSWORD });
    receiver = createServer((_request, response) => response.end('Signed in'));
    await once(receiver.listen(0, '127.0.0.1'), 'listening');
    callbackUrl = `http://127.0.0.1:${receiver.address().port}/callback`;
  });

  afterAll(() => Promise.all([browser?.close(), gateway?.dispose(), corp?.close(), receiver?.close()]));

  async function newPage(options) {
    const { page, problems } = await openWatchedPage(browser, gateway.url, options);
    const visited = [corp.issuer, new URL(callbackUrl).origin].map((origin) => `request to ${origin}/`);
    onTestFinished(async () => {
      await page.close();
      expect(problems.filter((problem) => !visited.some((start) => problem.startsWith(start)))).toEqual([]);
    });
    return page;
  }

  /** Gives an SDK client the URL and somewhere to keep things, and lets `person` use the browser that it opens. */
  async function logIn({ newClient, Transport }, url, page, person, name = 'Test client') {
    const kept = {};
    const keeper = (what, save) => ({
      [what]: () => kept[what],
      [save]: (value) => void (kept[what] = value),
    });
    const authProvider = {
      redirectUrl: callbackUrl,
      clientMetadata: { client_name: name, redirect_uris: [callbackUrl], token_endpoint_auth_method: 'none' },
      ...keeper('clientInformation', 'saveClientInformation'),
      ...keeper('tokens', 'saveTokens'),
      ...keeper('codeVerifier', 'saveCodeVerifier'),
      ...keeper('discoveryState', 'saveDiscoveryState'),
      redirectToAuthorization: (address) => page.goto(address.href),
    };
    const first = new Transport(new URL(url), { authProvider });
    await expect(newClient().connect(first)).rejects.toThrow(/Unauthorized/);
    await person();
    await page.getByRole('button', { name: 'Allow' }).click();
    await page.waitForURL(`${callbackUrl}?*`);
    const answer = new URL(page.url()).searchParams;
    await first.finishAuth(answer.get('code'), answer.get('iss'));

    const client = newClient();
    await client.connect(new Transport(new URL(url), { authProvider }));
    gateway.clients.push(client);
    return { client, kept };
  }

  async function typePassword(page, password) {
    await page.getByLabel('User name').fill('dev');
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button', { name: 'Sign in' }).click();
  }

  async function signOn(page, account) {
    await page.getByRole('link', { name: 'Continue with Corp' }).click();
    await page.getByLabel('Account').fill(account);
    await page.getByRole('button', { name: 'Sign in' }).click();
  }

  test('the SDK client, given only the URL, signs in by password and calls a tool; its user then changes the password', async () => {
    const page = await newPage(PHONE);
    const person = async () => {
      await typePassword(page, 'a wrong guess');
      await expect
        .poll(mainText(page), SOON)
        .toMatch(/Sign in to connect your client.*The name or the password is wrong/);
      await expectAccessible(page);
      await signOn(page, 'stranger');
      await expect.poll(mainText(page), SOON).toContain('you are in no group here yet');
      await typePassword(page, PASSWORD);
      await expect
        .poll(mainText(page), SOON)
        .toContain(`Client ${MARKUP} Access goes to A program on this computer`);
      await expectAccessible(page);
      expect(await widthOf(page)).toBe(PHONE.viewport.width);
    };
    const { client, kept } = await logIn(SDKS.v1, `${gateway.url}/mcp`, page, person, MARKUP);
    expect(textOf(await client.callTool({ name: 'it__echo', arguments: { a: 1 } }))).toBe('{"a":1}');

    kept.tokens = { ...kept.tokens, access_token: 'one-that-no-longer-works' };
    expect(textOf(await client.callTool({ name: 'it__echo', arguments: { a: 2 } }))).toBe('{"a":2}');
    expect(await gateway.calls({ actor: 'dev' })).toHaveLength(2);

    await page.goto(`${gateway.url}/admin/#/account`);
    await page.getByLabel('Current password').fill(PASSWORD);
    for (const label of ['New password', 'Once more'])
      await page.getByLabel(label).fill('another long password');
    await page.getByRole('button', { name: 'Change password' }).click();
    await expect.poll(mainText(page), SOON).toContain('Saved.');
  });

  test("the newer SDK client signs in through the company's provider, for one server", async () => {
    const page = await newPage();
    const { client } = await logIn(SDKS.v2, `${gateway.url}/servers/it/mcp`, page, async () => {
      await signOn(page, 'member');
      await expect.poll(mainText(page), SOON).toMatch(/Only the server it .* Acts as corp:member/);
    });
    await client.callTool({ name: 'echo', arguments: {} });
    expect(await gateway.calls({ actor: 'corp:member' })).toMatchObject([{ tool: 'echo', outcome: 'ok' }]);
  });
});
