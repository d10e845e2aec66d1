import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ACCEPT } from '../support/clients.js';
import { dumpTables } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { startGateway, until } from '../support/gateway.js';
import { Wire } from '../support/wire.js';
import {
  changeUser,
  eventsOf,
  Jar,
  openStream,
  ping,
  sessionWith,
  signedIn,
  sql,
  userNamed,
} from './support.js';

const PASSWORD = 'correct horse battery';
const [fixture, other] = [new Fixture(), new Fixture()];
let gateway;

beforeAll(async () => {
  const rules = [
    { id: 'everyone', effect: 'allow' },
    { id: 'ask', effect: 'confirm', tools: ['wipe'] },
    { id: 'no-contractors', effect: 'deny', servers: ['other'], groups: ['contractors'] },
  ];
  gateway = await startGateway({
    config: { servers: { it: fixture.entry(), other: other.entry() }, policy: { rules } },
  });
});

afterAll(() => gateway?.dispose());

const serversIn = ({ result }) => [...new Set(result.tools.map(({ name }) => name.split('__')[0]))];
const signIn = (user, password, jar = new Jar(gateway)) =>
  jar.api('POST', '/session/password', { user, password });
const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

describe('tokens', () => {
  test('a token has an expiry, a scope and a last-used time', async () => {
    const made = await gateway.cli([
      'token',
      'create',
      'ci',
      '--server',
      'it',
      '--expires',
      '30d',
      '--name',
      'nightly',
      '--json',
    ]);
    await gateway.token('ci');
    const lasting = await gateway.cli(['token', 'create', 'ci', '--expires', 'never']);
    expect([lasting.stdout, lasting.stderr]).toEqual([
      expect.stringMatching(/^gth_mcp_\S+\n$/),
      expect.stringContaining('(expires: never)'),
    ]);
    const list = () => gateway.api('GET', '/tokens?user=ci');
    const daysLeft = ({ expiresAt }) =>
      expiresAt && Math.round((Date.parse(expiresAt) - Date.now()) / 86_400_000);
    expect((await list()).map(daysLeft)).toEqual([30, 90, null]);
    expect((await list())[0]).toMatchObject({ name: 'nightly', servers: ['it'], lastUsedAt: null });

    await ping(gateway, JSON.parse(made.stdout).token);
    await expect
      .poll(async () => (await list()).map(({ lastUsedAt }) => lastUsedAt !== null))
      .toEqual([true, false, false]);
    await expect(gateway.token('ci', { expiresAt: inDays(-1) })).rejects.toThrow('that time has passed');
    await expect(gateway.token('ci', { servers: [] })).rejects.toThrow('name at least one server');
    await expect(gateway.token('ci', { kind: 'api', servers: ['it'] })).rejects.toThrow('only an mcp token');
  });

  test('a scoped token reaches only its servers, even in a session that a wider one opened', async () => {
    const narrow = await gateway.token('scoped', { servers: ['it'] });
    expect(serversIn(await ping(gateway, narrow))).toEqual(['it']);
    const refused = await ping(gateway, narrow, '/servers/other/mcp');
    expect(refused.status).toBe(403);
    expect(refused.headers.get('www-authenticate')).toMatch(/error="insufficient_scope".*resource_metadata=/);

    const wire = await sessionWith(gateway, await gateway.token('scoped'));
    expect(serversIn(await wire.request('tools/list'))).toEqual(['it', 'other']);
    wire.token = narrow;
    expect(serversIn(await wire.request('tools/list'))).toEqual(['it']);
    await wire.call('other__echo');
    await wire.call('it__echo');
    expect((await gateway.calls({ actor: 'scoped' })).map(({ decision }) => decision)).toEqual([
      'denied',
      'allowed',
    ]);
  });

  test('a token that expires ends its open stream, and then says why it is refused', async () => {
    const expiresAt = new Date(Date.now() + 2500).toISOString();
    const wire = await sessionWith(gateway, await gateway.token('brief', { expiresAt }));
    await (
      await openStream(wire)
    ).ended;
    expect(await wire.request('ping')).toMatchObject({
      status: 401,
      error: { message: `This token expired at ${expiresAt}.` },
    });
  });

  test("another user's session id is worth nothing", async () => {
    const wire = await sessionWith(gateway, await gateway.token('owner'));
    const borrower = Object.assign(new Wire(wire.url, await gateway.token('borrower')), {
      headers: wire.headers,
    });
    expect((await borrower.request('ping')).status).toBe(404);
    await expect(openStream(borrower)).rejects.toThrow('404');
    expect((await wire.request('ping')).status).toBe(200);
  });

  test("a user makes, sees and revokes their own tokens, and nobody else's", async () => {
    const jar = await signedIn(gateway, 'dev');
    const others = await gateway.api('POST', '/tokens', { user: 'reviewer' });
    const { body: own } = await jar.api('POST', '/account/tokens', { kind: 'api' });
    expect((await jar.api('GET', '/account/tokens')).body.map(({ id }) => id)).toEqual([own.id]);
    expect((await jar.api('DELETE', `/account/tokens/${others.id}`)).status).toBe(404);
    for (const terms of [
      { expiresAt: null },
      { expiresAt: inDays(91) },
      { roles: ['admin'] },
      { user: 'admin' },
    ])
      expect((await jar.api('POST', '/account/tokens', terms)).status).toBe(400);

    const withToken = (method) =>
      new Jar(gateway).fetch('/api/v1/account/tokens', {
        method,
        headers: { authorization: `Bearer ${own.token}` },
      });
    expect((await withToken('POST')).status).toBe(403);
    await jar.api('DELETE', `/account/tokens/${own.id}`);
    expect((await withToken('GET')).status).toBe(401);
  });
});

describe('users', () => {
  test('disabling a user ends their streams, running calls and console at once', async () => {
    const token = await gateway.token('leaver');
    const [wire, jar] = [await sessionWith(gateway, token), await signedIn(gateway, 'leaver')];
    const modern = new Wire(wire.url, token);
    const streams = [await openStream(wire), await openStream(modern)];
    const bystander = await openStream(await sessionWith(gateway, await gateway.token('stayer')));
    const calls = Promise.allSettled([
      wire.call('it__hang'),
      modern.modern('tools/call', { name: 'it__hang' }),
    ]);
    await until('both calls', () => fixture.callsTo('hang').length === 2);

    expect((await gateway.cli(['user', 'disable', 'leaver'])).stderr).toBe('Disabled leaver (disabled).\n');
    await Promise.all([calls, ...streams.map(({ ended }) => ended)]);
    await expect
      .poll(async () => (await gateway.calls({ actor: 'leaver' })).map(({ outcome }) => outcome))
      .toEqual(['cancelled', 'cancelled']);
    expect(await ping(gateway, token)).toMatchObject({
      status: 401,
      error: { message: 'The user leaver is disabled.' },
    });
    expect(bystander.isOpen).toBe(true);

    await changeUser(gateway, 'leaver', { disabled: false });
    expect((await ping(gateway, token)).status).toBe(200);
    expect((await jar.api('GET', '/session')).status).toBe(401);
  });

  test('a change of groups reaches an open session', async () => {
    const wire = await sessionWith(gateway, await gateway.token('mover'));
    const stream = await openStream(wire);
    await gateway.cli(['user', 'set', 'mover', '--group', 'contractors']);
    await expect.poll(() => stream.text).toContain('notifications/tools/list_changed');
    expect(serversIn(await wire.request('tools/list'))).toEqual(['it']);
    expect(await gateway.api('GET', '/groups')).toEqual([{ name: 'contractors', members: ['mover'] }]);
    expect((await eventsOf(gateway, 'user.update'))[0].details).toMatchObject({
      before: { groups: [] },
      after: { groups: ['contractors'] },
    });
  });

  test('reading the directory again, as after any change by a replica, tells clients nothing', async () => {
    const stream = await openStream(await sessionWith(gateway, await gateway.token('unmoved')));
    const { id, token } = await gateway.api('POST', '/tokens', { user: 'elsewhere' });
    await sql(gateway, 'UPDATE tokens SET revoked_at = now() WHERE id = $1', [id]);
    await expect.poll(async () => (await ping(gateway, token)).status, { timeout: 10_000 }).toBe(401);
    expect(stream.text).not.toContain('list_changed');
  });

  test.for([
    ['joins a group that is denied', { groups: ['contractors'] }],
    ['is disabled', { disabled: true }],
  ])(
    'a call that waits for its confirmation is not sent if its user meanwhile %s',
    async ([name, change]) => {
      const elicit = () => changeUser(gateway, name, change).then(() => ACCEPT);
      const client = await gateway.connect(name, { kind: 'modern', elicit });
      await client.call('other__wipe').catch(() => undefined);
      expect(await userNamed(gateway, name)).toMatchObject(change);
      expect(other.callsTo('wipe')).toEqual([]);
    },
  );

  test('of two admins who edit one user, the second gets a conflict', async () => {
    const { id, revision } = await gateway.api('POST', '/users', { name: 'edited' });
    const edits = ['auditor', 'approver'].map((role) =>
      gateway.api('PUT', `/users/${id}`, { revision, roles: [role] }),
    );
    const outcomes = await Promise.allSettled(edits);
    expect(outcomes.flatMap(({ reason }) => reason?.message ?? [])).toEqual([expect.stringContaining('409')]);
    expect((await userNamed(gateway, 'edited')).roles).toEqual(
      outcomes.find(({ value }) => value).value.roles,
    );
    await expect(gateway.api('POST', '/users', { name: 'edited' })).rejects.toThrow('409');
  });

  test('admins cannot lock themselves or the command line out', async () => {
    const jar = await signedIn(gateway, 'second-admin', { roles: ['admin'] });
    for (const name of ['admin', 'second-admin']) {
      const { id, revision } = await userNamed(gateway, name);
      for (const change of [{ disabled: true }, { roles: [] }])
        expect((await jar.api('PUT', `/users/${id}`, { revision, ...change })).status).toBe(409);
    }
    await changeUser(gateway, 'second-admin', { roles: [] });
    expect((await jar.api('GET', '/users')).status).toBe(403);
  });
});

describe('passwords', () => {
  test('a password is stored only as a slow hash, and changing it ends other sessions', async () => {
    await gateway.cli(['user', 'add', 'typist', '--password'], { input: `${PASSWORD}\r\n` });
    const [here, there] = [new Jar(gateway), new Jar(gateway)];
    const { headers } = await signIn('typist', PASSWORD, here);
    expect(headers.get('set-cookie')).toMatch(/HttpOnly.*SameSite=Strict/);
    await signIn('typist', PASSWORD, there);
    const dump = await dumpTables(gateway.databaseUrl);
    expect(dump).toContain('$scrypt$');
    expect(dump + gateway.run.stderr).not.toContain(PASSWORD);

    const change = async (current, password) =>
      (await here.api('PUT', '/account/password', { current, password })).status;
    expect([await change('a guess', 'another long password'), await change(PASSWORD, 'short')]).toEqual([
      400, 400,
    ]);
    expect(await change(PASSWORD, 'another long password')).toBe(204);
    expect([(await here.api('GET', '/session')).status, (await there.api('GET', '/session')).status]).toEqual(
      [200, 401],
    );
  });

  test('guessing is throttled, and a locked-out admin recovers from the command line', async () => {
    const guesses = await Promise.all(
      Array.from({ length: 13 }, (_, count) => signIn('admin', `guess ${count}`)),
    );
    expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
    expect(Number(guesses.find(({ status }) => status === 429).headers.get('retry-after'))).toBeGreaterThan(
      800,
    );
    expect((await signIn('no-such-user', 'a guess')).text).toBe(
      guesses.find(({ status }) => status === 401).text,
    );

    expect((await gateway.cli(['user', 'password', 'admin'], { input: PASSWORD })).code).toBe(0);
    expect((await signIn('admin', PASSWORD)).body).toMatchObject({ name: 'admin', roles: ['admin'] });
  });

  test('one address gets only so many guesses over all names, until its time is up', async () => {
    await sql(
      gateway,
      `UPDATE attempts SET count = 50 WHERE key = encode(sha256('passwords from 127.0.0.1'), 'hex')`,
    );
    expect((await signIn('yet-another', 'a guess')).status).toBe(429);
    await sql(gateway, `UPDATE attempts SET expires_at = now() - interval '1 second'`);
    expect((await signIn('yet-another', 'a guess')).status).toBe(401);
  });
});
