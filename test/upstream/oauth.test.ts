import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { findChromium, launchChromium } from '../support/browser.js';
import { textOf, toolsOf } from '../support/clients.js';
import { ALLOW_ALL, startGateway, until } from '../support/gateway.js';
import { startProvider } from '../support/oidc-provider.js';
import { personAt } from './person.js';
import { startProtectedServer } from './protected-server.js';

const ROBOT = { client_id: 'robot', client_secret: 'the-robot-secret' };
const chromium = findChromium(process.env);

let provider, upstream, beside, gateway, config;

beforeAll(async () => {
  const robot = { ...ROBOT, grant_types: ['client_credentials'], response_types: [], redirect_uris: [] };
  provider = await startProvider({ clients: [robot] });
  upstream = await startProtectedServer(provider);
  beside = await startProtectedServer(provider, { onProvidersOrigin: true });
  const [{ url }, { issuer }] = [upstream, provider];
  const credentials = { clientId: 'robot', clientSecret: '${env:ROBOT_SECRET}' };
  config = {
    policy: ALLOW_ALL,
    audit: { payloads: 'full' },
    servers: {
      wiki: { url, oauth: { issuer } },
      moved: { url, oauth: { issuer } },
      gone: { url, oauth: { issuer } },
      team: { url, oauth: { issuer, mode: 'shared' } },
      robot: { url, oauth: { issuer, mode: 'client-credentials', ...credentials } },
      plain: { url: beside.url },
      unnamed: { url },
      stranger: { url, reach: 'public' },
    },
  };
  gateway = await startGateway({ config, env: { ROBOT_SECRET: ROBOT.client_secret } });
});

afterEach(() => {
  Object.assign(provider, { accessSeconds: 600, isDown: false });
  upstream.refuses = () => false;
});

afterAll(async () => {
  await gateway?.dispose();
  for (const server of [upstream, beside]) server?.close();
  await provider?.close();
});

const person = (name, roles) => personAt(gateway, provider, name, roles);
const linkTo = (server) => `${gateway.url}/admin/#/connect?server=${server}`;
const whoami = async (client, server = 'wiki') => textOf(await client.call(`${server}__whoami`));
const refreshes = () => provider.granted('refresh_token').length;
const lastIssued = () => provider.requests.findLast(({ path }) => path === '/token').answer;
const events = (action) => async () => (await gateway.api('GET', `/audit/events?action=${action}`)).events;

/** A user who has connected `wiki`, and their client. */
async function connected(name, options) {
  const user = await person(name);
  await user.connect('wiki');
  return { user, client: await gateway.connect(name, options) };
}

/** The same, but their token has run out. The next one is long-lived. */
async function lapsed(name) {
  provider.accessSeconds = 1;
  // A client that came later would have its lists read, which renews the token.
  const [user, client] = [await person(name), await gateway.connect(name)];
  await user.connect('wiki');
  provider.accessSeconds = 600;
  await sleep(1000);
  return { user, client };
}

async function query(text) {
  const database = new pg.Client(gateway.databaseUrl);
  await database.connect();
  return (await database.query(text).finally(() => database.end())).rows;
}

describe('a server that nobody has connected', () => {
  test('offers one tool that gives the link, and lists and pins its own once somebody connects', async () => {
    expect(await gateway.server('wiki')).toMatchObject({ state: 'unconnected', error: null, tools: 0 });
    const client = await gateway.connect('first');
    expect(await toolsOf(client, 'wiki')).toEqual(['wiki__connect']);
    for (const tool of ['wiki__connect', 'wiki__whoami'])
      expect(textOf(await client.call(tool))).toContain(` ${linkTo('wiki')} `);

    await (await person('first')).connect('wiki');
    expect(await gateway.server('wiki')).toMatchObject({ state: 'ready', tools: 3, held: 0 });
    await expect
      .poll(() => client.notifications.map(({ method }) => method))
      .toContain('notifications/tools/list_changed');
    expect(await toolsOf(client, 'wiki')).toEqual(['wiki__whoami', 'wiki__edit', 'wiki__leak']);
    expect(await whoami(client)).toBe('first-account');
  });

  test('is connected with a registered client, PKCE and the resource in both requests', () => {
    const asked = (path) => provider.requests.find((request) => request.path === path).params;
    const redirect = `${gateway.url}/api/v1/connections/callback`;
    expect(asked('/reg')).toMatchObject({ application_type: 'native', redirect_uris: [redirect] });
    expect(asked('/auth')).toMatchObject({
      code_challenge_method: 'S256',
      resource: upstream.url,
      scope: 'read offline_access',
    });
    expect(provider.granted('authorization_code')[0].params).toMatchObject({
      resource: upstream.url,
      code_verifier: expect.any(String),
    });
  });
});

describe('per-user accounts', () => {
  test('a server that is given by its URL alone turns out to want them', async () => {
    const user = await person('plain');
    expect(await user.connection('plain')).toMatchObject({ mode: 'per-user', state: 'none' });
    await user.connect('plain');
    expect(await whoami(await gateway.connect('plain'), 'plain')).toBe('plain-account');
  });

  test("a disabled user's account is not used for the gateway's own listing, and they cannot finish connecting", async () => {
    const user = await person('plain');
    const back = await provider.signIn(await user.begin('wiki'), 'plain-account');
    const { id, revision } = (await gateway.api('GET', '/users')).find(({ name }) => name === 'plain');
    await gateway.api('PUT', `/users/${id}`, { revision, disabled: true });
    expect(await (await user.comeBack(back)).text()).toContain('has been disabled');
    const seen = beside.requests.length;
    await gateway.api('POST', '/servers/plain/restart');
    expect(beside.requests.slice(seen).filter(({ token, message }) => token && message)).toEqual([]);
  });

  test('a user who has not connected gets a link, and nothing is sent', async () => {
    const sent = upstream.calls().length;
    const result = await (await gateway.connect('newcomer')).call('wiki__whoami');
    expect(result.isError).toBe(true);
    expect(textOf(result)).toContain(` ${linkTo('wiki')} `);
    expect(upstream.calls()).toHaveLength(sent);
    expect((await gateway.calls({ actor: 'newcomer' }))[0]).toMatchObject({
      decision: 'denied',
      reason: 'not-connected',
    });
  });

  test.runIf(chromium)('the link leads a browser through sign-in and the provider, and back', async () => {
    const client = await gateway.connect('browsing');
    const [link] = /http\S+/.exec(await whoami(client));
    const browser = await launchChromium(chromium);
    try {
      const page = await browser.newPage();
      await page.goto((await gateway.api('POST', '/sign-in-links', { user: 'browsing' })).link);
      await page.getByRole('navigation').first().waitFor();
      await page.goto(link);
      await page.getByRole('button', { name: 'Connect wiki' }).click();
      await page.getByLabel('Account', { exact: true }).fill('in-the-browser');
      await page.getByRole('button', { name: 'Sign in' }).click();
      await page.getByText('wiki is connected').waitFor();
    } finally {
      await browser.close();
    }
    expect(await whoami(client)).toBe('in-the-browser');
  });

  test.each(['v1', 'modern'])(
    "a %s client calls with its own user's account, and sees only that account's resources",
    async (kind) => {
      const { client } = await connected(`own-${kind}`, { kind });
      const diaries = async (of) =>
        (await of.listResources()).resources.map(({ uri }) => uri).filter((uri) => uri.includes('wiki'));
      await expect.poll(() => diaries(client)).toEqual([`gatehouse://wiki/diary://own-${kind}-account`]);
      expect(await diaries(await gateway.connect('newcomer', { kind }))).toEqual([]);
      expect(await whoami(client)).toBe(`own-${kind}-account`);
    },
  );

  test("a client's token never goes upstream", async () => {
    const token = await gateway.token('first');
    expect(await whoami(await gateway.connect('first', { token }))).toBe('first-account');
    expect(upstream.calls().at(-1).isValid).toBe(true);
    expect(JSON.stringify([upstream.requests, provider.requests])).not.toContain(token);
  });

  test('connecting another account ends the session that the first one opened', async () => {
    const { user, client } = await connected('switching');
    expect(await whoami(client)).toBe('switching-account');
    await user.connect('wiki', 'other-account');
    expect(await whoami(client)).toBe('other-account');
  });

  test('a missing scope is asked for at the next connection', async () => {
    const { user, client } = await connected('editor');
    expect(textOf(await client.call('wiki__edit'))).toMatch(/needs more permissions.*connect\?server=wiki/);
    await user.connect('wiki');
    expect((await user.connection('wiki')).scopes).toEqual(expect.arrayContaining(['read', 'write']));
    expect(textOf(await client.call('wiki__edit'))).toBe('edited');
  });
});

describe('the return from the provider', () => {
  test("opening somebody else's link grants nothing", async () => {
    const [sender, reader] = [await person('sender'), await person('reader')];
    await reader.begin('wiki');
    const back = await provider.signIn(await sender.begin('wiki'), 'reader-account');
    const [name] = sender.cookie.split('=');
    for (const cookie of ['', reader.cookie, `${name}=${reader.cookie.split('=')[1]}`]) {
      const response = await fetch(back, { headers: { cookie }, redirect: 'manual' });
      expect([response.status, await response.text()]).toEqual([
        400,
        expect.stringContaining('did not begin'),
      ]);
    }
    for (const user of [sender, reader]) expect((await user.connection('wiki')).state).toBe('none');
  });

  test('counts once', async () => {
    const user = await person('twice');
    const back = await provider.signIn(await user.begin('wiki'), 'twice-account');
    const answers = await Promise.all([user.comeBack(back), user.comeBack(back)]);
    expect(answers.map(({ status }) => status).sort((a, b) => a - b)).toEqual([303, 400]);
  });

  test('is refused if it names another issuer, before the code is sent anywhere', async () => {
    const user = await person('mixed-up');
    const back = new URL(await provider.signIn(await user.begin('wiki'), 'mixed-up-account'));
    back.searchParams.set('iss', new URL(upstream.url).origin);
    const exchanges = provider.granted('authorization_code').length;
    expect(await (await user.comeBack(back)).text()).toMatch(/Nothing was connected.*"iss"/s);
    expect(provider.granted('authorization_code')).toHaveLength(exchanges);
  });

  test('says so when the person refused', async () => {
    const user = await person('refusing');
    const response = await user.comeBack(await provider.signIn(await user.begin('wiki')));
    expect(await response.text()).toContain('refused (access_denied)');
  });

  test('is tied to a cookie that scripts cannot read, and that only a signed-in user gets', async () => {
    const user = await person('careful');
    expect((await user.send('POST', '/connections/wiki')).headers.get('set-cookie')).toMatch(
      /Max-Age=600.*HttpOnly.*SameSite=Lax/,
    );
    expect((await fetch(`${gateway.url}/api/v1/connections/wiki`, { method: 'POST' })).status).toBe(401);
  });
});

describe('expiry', () => {
  test('one refresh serves twenty racing calls', async () => {
    const { client } = await lapsed('racing');
    const [before, sent] = [refreshes(), upstream.calls().length];
    const answers = await Promise.all(Array.from({ length: 20 }, () => whoami(client)));
    expect(answers).toEqual(Array(20).fill('racing-account'));
    expect(refreshes() - before).toBe(1);
    expect(provider.granted('refresh_token').at(-1).params.resource).toBe(upstream.url);
    expect(
      upstream
        .calls()
        .slice(sent)
        .map(({ isValid }) => isValid),
    ).toEqual(Array(20).fill(true));
  });

  test('while the provider is down nothing is sent, and the connection is kept', async () => {
    const { user, client } = await lapsed('patient');
    provider.isDown = true;
    expect(await whoami(client)).toMatch(/provider gave no token.*was not sent/);
    expect((await user.connection('wiki')).state).toBe('connected');
    provider.isDown = false;
    await expect.poll(() => whoami(client)).toBe('patient-account');
  });

  test('a grant that the provider has ended leads to the link again', async () => {
    const { user, client } = await lapsed('ended');
    await (await provider.provider.RefreshToken.find(lastIssued().refresh_token)).destroy();
    expect(await whoami(client)).toContain(linkTo('wiki'));
    expect((await user.connection('wiki')).state).toBe('expired');
    await expect
      .poll(events('connection.expired'))
      .toMatchObject([{ server: 'wiki', details: { user: 'ended' } }]);
    await user.connect('wiki');
    expect(await whoami(client)).toBe('ended-account');
  });

  test("an upstream's 401 never reaches the client as ours, and the call is not sent again", async () => {
    await (await person('refused')).connect('wiki');
    const token = await gateway.token('refused');
    const client = await gateway.connect('refused', { token });
    await whoami(client);
    const { token: revoked } = upstream.calls().at(-1);
    upstream.refuses = (request) => request.token === revoked && request.message?.method === 'tools/call';
    const [before, sent] = [refreshes(), upstream.calls().length];

    const response = await fetch(`${gateway.url}/mcp`, {
      method: 'POST',
      headers: {
        authorization: `Bearer ${token}`,
        accept: 'application/json, text/event-stream',
        'content-type': 'application/json',
        'mcp-session-id': client.transport.sessionId,
      },
      body: JSON.stringify({
        jsonrpc: '2.0',
        id: 99,
        method: 'tools/call',
        params: { name: 'wiki__whoami' },
      }),
    });
    expect([response.status, response.headers.get('www-authenticate')]).toEqual([200, null]);
    expect(await response.text()).toMatch(/refused its access token.*not sent again/);
    expect(upstream.calls()).toHaveLength(sent + 1);
    expect(await whoami(client)).toBe('refused-account');
    expect(refreshes() - before).toBe(1);
  });

  test('a token that is refused before the call goes out is renewed unnoticed', async () => {
    const { client } = await connected('unnoticed');
    const revoked = lastIssued().access_token;
    upstream.refuses = ({ token }) => token === revoked;
    expect(await whoami(client)).toBe('unnoticed-account');
  });

  test("one user's refusal does not mark the server as failed", async () => {
    const { client } = await connected('unlicensed');
    upstream.refuses = () => true;
    expect(await whoami(client)).toMatch(/refused its access token.*was not sent/);
    expect((await gateway.server('wiki')).state).toBe('ready');
  });
});

describe('accounts for everybody', () => {
  test('only an admin connects and drops a shared one, and every user calls with it', async () => {
    const [user, admin] = [await person('dev'), await person('keeper', ['admin'])];
    const client = await gateway.connect('dev');
    expect(await whoami(client, 'team')).toContain('Ask an admin');
    await expect(user.begin('team')).rejects.toThrow('admin role');
    await admin.connect('team', 'team-account');
    expect(await whoami(client, 'team')).toBe('team-account');
    expect(await user.connection('team')).toMatchObject({
      state: 'connected',
      user: 'keeper',
      mayChange: false,
    });
    expect((await user.send('DELETE', '/connections/team')).status).toBe(403);
    expect((await admin.send('DELETE', '/connections/team')).status).toBe(204);
    expect(await whoami(client, 'team')).toContain('Ask an admin');
  });

  test('client credentials need no person, and one token serves every call', async () => {
    expect(await whoami(await gateway.connect('dev'), 'robot')).toBe('robot');
    expect(provider.granted('client_credentials').map(({ params }) => params)).toMatchObject([
      { resource: upstream.url, scope: 'read' },
    ]);
    expect((await gateway.api('GET', '/servers/robot/connections')).connections).toMatchObject([
      { state: 'connected' },
    ]);
  });
});

describe('addresses that an admin did not choose', () => {
  test('a private provider that only the server names is refused, with the way to allow it', async () => {
    expect(await gateway.server('unnamed')).toMatchObject({
      state: 'failed',
      error: expect.stringContaining('"oauth.issuer"'),
    });
  });

  test('a URL that is held to public addresses does not reach a private one', async () => {
    expect((await gateway.server('stranger')).error).toContain('ADDRESS_REFUSED');
  });
});

describe('keeping and dropping', () => {
  test('a user lists and drops their own connection, on record, and the provider revokes it', async () => {
    const { user, client } = await connected('leaving');
    const { refresh_token: token } = lastIssued();
    expect(await whoami(client)).toBe('leaving-account');
    expect((await user.cli('connection', 'list')).stdout).toMatch(/wiki +per-user +connected +leaving +read/);
    expect((await user.cli('connection', 'remove', 'wiki')).code).toBe(0);
    expect((await user.cli('connection', 'add', 'wiki')).stdout).toBe(`${linkTo('wiki')}\n`);
    expect(await whoami(client)).toContain(linkTo('wiki'));
    expect(await provider.provider.RefreshToken.find(token)).toBeUndefined();

    const account = { mode: 'per-user', user: 'leaving', issuer: provider.issuer };
    const last = (action) => async () =>
      (await events(action)()).find(({ actor }) => actor === 'leaving')?.details;
    await expect.poll(last('connection.add')).toMatchObject({ before: null, after: account });
    await expect.poll(last('connection.remove')).toMatchObject({ before: account, after: null });
  });

  test("an admin sees and drops anybody's, and a user nobody else's", async () => {
    const { user } = await connected('dismissed');
    expect((await user.send('GET', '/servers/wiki/connections')).status).toBe(403);
    expect((await user.send('DELETE', '/servers/wiki/connections/first')).status).toBe(403);
    expect((await gateway.api('GET', '/servers/wiki/connections')).connections).toContainEqual(
      expect.objectContaining({ user: 'dismissed' }),
    );
    await gateway.api('DELETE', '/servers/wiki/connections/dismissed');
    expect((await user.connection('wiki')).state).toBe('none');
  });

  test('tokens are encrypted, and stay out of the record and the log', async () => {
    const { client } = await connected('leaking');
    const { access_token: access, refresh_token: refresh } = lastIssued();
    expect(textOf(await client.call('wiki__leak'))).toBe(`Token:${access}`);
    const [{ id }] = await until('the record', async () => {
      const calls = await gateway.calls({ actor: 'leaking' });
      return calls[0]?.outcome === 'ok' && calls;
    });
    const recorded = JSON.stringify(await gateway.api('GET', `/calls/${id}`));
    expect(recorded).toContain('Token:[redacted]');
    const stored = (await query('SELECT "grant" FROM connections'))
      .map(({ grant }) => grant?.toString('latin1'))
      .join();
    for (const secret of [access, refresh, ROBOT.client_secret])
      expect(recorded + stored + gateway.run.stderr).not.toContain(secret);
  });

  test('connections go with a server that is removed or given another URL by API', async () => {
    const entry = { url: upstream.url, oauth: { issuer: provider.issuer } };
    const { id } = await gateway.api('POST', '/servers', { name: 'added', entry });
    await gateway.settled();
    const user = await person('first');
    const rows = () => query(`SELECT owner FROM connections WHERE server_id = '${id}'`);
    const edit = async (changes) =>
      gateway.api('PUT', '/servers/added/entry', {
        ...(await gateway.api('GET', '/servers/added/entry')),
        entry: { ...entry, ...changes },
      });

    await user.connect('added');
    await edit({ validate: false });
    expect(await rows()).toHaveLength(1);
    await edit({ url: `${upstream.url}/v2` });
    expect(await rows()).toEqual([]);
    await user.connect('added');
    await gateway.api('DELETE', '/servers/added');
    expect(await rows()).toEqual([]);
  });

  test('a connection outlives a new master key, a restart and an expiry, but not its server or its URL', async () => {
    const user = await person('lasting');
    for (const server of ['moved', 'gone']) await user.connect(server);
    provider.accessSeconds = 1;
    await user.connect('wiki');
    provider.accessSeconds = 600;
    const ends = sleep(1000);
    await gateway.api('POST', '/master-key/rotate');
    const generations = await query(
      'SELECT DISTINCT get_byte("grant", 1) AS key FROM connections WHERE "grant" IS NOT NULL',
    );
    expect(generations).toEqual([{ key: 1 }]);

    await gateway.stop();
    const { wiki, moved, plain } = config.servers;
    await gateway.start({
      config: { ...config, servers: { wiki, plain, moved: { ...moved, url: `${upstream.url}/v2` } } },
    });
    await ends;
    const before = refreshes();
    const client = await gateway.connect('lasting');
    expect(await whoami(client)).toBe('lasting-account');
    expect(refreshes() - before).toBe(1);
    expect(await query("SELECT owner FROM connections WHERE user_name = 'lasting'")).toHaveLength(1);
    expect(await whoami(client, 'plain')).toContain(linkTo('plain'));
    expect(await whoami(client, 'moved')).toContain(linkTo('moved'));
  });
});
