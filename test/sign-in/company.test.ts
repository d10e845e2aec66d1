import { createHash } from 'node:crypto';
import { decodeJwt, SignJWT, UnsecuredJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { dumpTables } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { startGateway, until } from '../support/gateway.js';
import { startProvider } from '../support/oidc-provider.js';
import { corpSettings, GATEWAY_CLIENT, signedBy, startIssuer } from './stand-ins.js';
import { changeUser, Jar, openStream, ping, REDIRECT_URI, sessionWith, userNamed } from './support.js';

const EDITOR = { client_id: 'editor', token_endpoint_auth_method: 'none', redirect_uris: [REDIRECT_URI] };
let corp;
let partner;
let gateway;

beforeAll(async () => {
  [corp, partner] = await Promise.all([startProvider({ clients: [GATEWAY_CLIENT, EDITOR] }), startIssuer()]);
  const providers = {
    corp: corpSettings(corp),
    partner: {
      issuer: partner.issuer,
      audiences: ['api://gatehouse'],
      requiredScopes: ['tools', 'more'],
      groupsClaim: 'realm_access.roles',
      mappings: { staff: { groups: ['dev'] } },
    },
  };
  const config = {
    servers: { it: new Fixture().entry() },
    policy: { rules: [{ id: 'devs', effect: 'allow', groups: ['dev'] }] },
    signIn: { providers },
  };
  gateway = await startGateway({ config, env: { CORP_SECRET: GATEWAY_CLIENT.client_secret } });
});

afterAll(() => Promise.all([gateway?.dispose(), corp?.close(), partner?.close()]));

const now = () => Math.floor(Date.now() / 1000);
const corpToken = (claims) =>
  signedBy(corp, { sub: 'dev', aud: `${gateway.url}/mcp`, groups: ['engineering'], ...claims });
const partnerToken = (claims) =>
  signedBy(partner, {
    sub: 'dev',
    aud: 'api://gatehouse',
    scp: ['tools', 'more'],
    realm_access: { roles: ['staff'] },
    ...claims,
  });
const statusOf = async (token, path) => (await ping(gateway, await token, path)).status;

/** Signs in as a browser would. `change` may alter the address that the provider sends it back to. */
async function signOn(account, change = (url) => url) {
  const jar = new Jar(gateway);
  const { location } = await jar.fetch('/api/v1/sso/corp/start');
  const back = await jar.fetch(change(await corp.signIn(location, account)));
  return { jar, outcome: back.location.split('outcome=')[1], headers: back.headers };
}

describe("a company's tokens", () => {
  test('a JWT from the provider calls a tool, with groups from its claim', async () => {
    corp.accounts['u-1'] = { preferred_username: 'builder', groups: ['engineering', 'unmapped'] };
    const [code_verifier, resource] = ['v'.repeat(43), `${gateway.url}/servers/it/mcp`];
    const common = { client_id: 'editor', redirect_uri: REDIRECT_URI, resource };
    const code_challenge = createHash('sha256').update(code_verifier).digest('base64url');
    const query = new URLSearchParams({
      ...common,
      response_type: 'code',
      scope: 'read',
      code_challenge,
      code_challenge_method: 'S256',
    });
    const code = new URL(
      await corp.signIn(`${corp.issuer}/auth?${query.toString()}`, 'u-1'),
    ).searchParams.get('code');
    const body = new URLSearchParams({ ...common, grant_type: 'authorization_code', code, code_verifier });
    const { access_token: token } = await (
      await fetch(`${corp.issuer}/token`, { method: 'POST', body })
    ).json();

    const clients = await Promise.all(
      ['v1', 'modern', 'v2'].map((kind) => gateway.connect('', { path: '/servers/it/mcp', token, kind })),
    );
    await clients[0].call('echo');
    expect(await gateway.calls()).toMatchObject([
      { actor: 'corp:builder', decision: 'allowed', outcome: 'ok' },
    ]);
    expect((await userNamed(gateway, 'corp:builder')).effective).toEqual({ groups: ['dev'], roles: [] });
    expect(await statusOf(token, '/mcp')).toBe(401);
    expect(
      (await new Jar(gateway).fetch('/api/v1/session', { headers: { authorization: `Bearer ${token}` } }))
        .status,
    ).toBe(401);
  });

  test('a wrong audience or issuer, an expired token and alg none are refused', async () => {
    const good = await corpToken();
    const claims = decodeJwt(good);
    const [header, , signature] = good.split('.');
    const publicKey = await (await fetch(`${corp.issuer}/jwks`)).text();
    const refused = {
      'another audience': [corpToken({ aud: 'https://elsewhere.example.com/mcp' }), /audience/],
      'another port': [corpToken({ aud: 'http://127.0.0.1:9/mcp' }), /audience/],
      'another endpoint': [corpToken({ aud: `${gateway.url}/servers/it/mcp` }), /audience/],
      "another provider's audience": [corpToken({ aud: 'api://gatehouse' }), /audience/],
      'no audience': [corpToken({ aud: undefined }), /"aud"/],
      'an unknown issuer': [corpToken({ iss: `${corp.issuer}/` }), /not trusted/],
      "an issuer that is not the key's": [corpToken({ iss: partner.issuer }), /no applicable key/],
      expired: [corpToken({ exp: now() - 1 }), /expired/],
      'long expired': [corpToken({ exp: now() - 3600 }), /expired/],
      'no expiry': [corpToken({ exp: undefined }), /"exp"/],
      'not yet valid': [corpToken({ nbf: now() + 300 }), /"nbf"/],
      'alg none': [new UnsecuredJWT(claims).encode(), /"alg"/],
      'a shared secret': [
        new SignJWT(claims).setProtectedHeader({ alg: 'HS256' }).sign(Buffer.from(publicKey)),
        /"alg"/,
      ],
      'altered claims': [
        [header, (await corpToken({ sub: 'other' })).split('.')[1], signature].join('.'),
        /signature/,
      ],
      'an ID token': [corpToken({ aud: ['gatehouse', claims.aud], nonce: 'n' }), /ID token/],
      'bound to a key': [corpToken({ cnf: { jkt: 'x' } }), /bound to a key/],
      'an unusable subject': [corpToken({ sub: 'a\0b' }), /subject/],
    };
    expect(await statusOf(good)).toBe(200);
    for (const [name, [token, cause]] of Object.entries(refused)) {
      const { status, headers, error } = await ping(gateway, await token);
      expect([name, status, error?.message]).toEqual([name, 401, expect.stringMatching(cause)]);
      expect(headers.get('www-authenticate')).toContain('error="invalid_token"');
    }
  });

  test('too little scope gets a 403 that names every scope needed', async () => {
    expect(await statusOf(partnerToken(), '/servers/it/mcp')).toBe(200);
    const { status, headers } = await ping(gateway, await partnerToken({ scp: 'tools' }));
    expect([status, headers.get('www-authenticate')]).toEqual([
      403,
      expect.stringMatching(/error="insufficient_scope".*resource_metadata=.*scope="tools more"/),
    ]);
  });

  test('an outside identity is never merged by name or email', async () => {
    await gateway.api('POST', '/users', { name: 'corp:twin', roles: ['admin'] });
    const profile = { preferred_username: 'Twin', email: 'twin@example.com' };
    await statusOf(corpToken({ sub: 'first', ...profile }));
    await statusOf(corpToken({ sub: 'second', ...profile }));
    await statusOf(partnerToken({ sub: 'first', ...profile }));
    await statusOf(corpToken({ sub: 'first', ...profile, preferred_username: 'admin' }));
    const twins = (await gateway.api('GET', '/users')).filter(
      ({ outside }) => outside?.email === profile.email,
    );
    expect(twins.map(({ outside }) => `${outside.provider} ${outside.subject}`).sort()).toEqual([
      'corp first',
      'corp second',
      'partner first',
    ]);
    expect(twins.map(({ name }) => name)).toEqual([
      expect.stringMatching(/^corp:Twin#/),
      expect.stringMatching(/^corp:Twin#/),
      'partner:Twin',
    ]);
    expect(twins.flatMap(({ effective }) => effective.roles)).toEqual([]);
  });

  test('an outside identity gets nothing until it is mapped to a group, and loses it with the mapping', async () => {
    // `dev` is one of our groups and `staff` is another provider's, and neither means anything from this one.
    const token = await corpToken({ sub: 'newcomer', groups: ['dev', 'staff', 'design'] });
    expect(await ping(gateway, token)).toMatchObject({
      status: 403,
      error: { message: expect.stringContaining('in no group') },
    });
    expect((await changeUser(gateway, 'corp:newcomer', { roles: ['admin'] })).effective.roles).toEqual([]);

    const { id } = await gateway.api('POST', '/group-mappings', {
      provider: 'corp',
      claim: 'design',
      groups: ['dev'],
    });
    const stream = await openStream(await sessionWith(gateway, token));
    await gateway.api('DELETE', `/group-mappings/${id}`);
    await stream.ended;
    expect(await statusOf(token)).toBe(403);

    await changeUser(gateway, 'corp:newcomer', { groups: ['dev'] });
    expect(await statusOf(token)).toBe(200);
    await changeUser(gateway, 'corp:newcomer', { disabled: true });
    expect(await statusOf(token)).toBe(401);
  });

  test('a group that a newer token lacks is gone for older tokens too', async () => {
    const [old, unseen] = await Promise.all([1, 2].map(() => corpToken({ sub: 'moved', iat: now() - 60 })));
    const stream = await openStream(await sessionWith(gateway, old));
    expect(await statusOf(corpToken({ sub: 'moved', groups: [] }))).toBe(403);
    await stream.ended;
    expect([await statusOf(old), await statusOf(unseen)]).toEqual([403, 403]);
  });

  // These two mostly wait, so they do it together.
  test.concurrent(
    'a new key is accepted as soon as it is published, and unknown keys cannot flood the provider',
    async () => {
      const withOldKey = await partnerToken();
      await partner.rotate();
      const askedBefore = partner.asked.length;
      const [rotated, ...others] = await Promise.all([
        statusOf(partnerToken()),
        ...Array.from({ length: 20 }, (_, kid) =>
          statusOf(signedBy({ ...partner, signing: { ...partner.signing, kid: `k${kid}` } }, {})),
        ),
      ]);
      expect([rotated, ...new Set(others)]).toEqual([200, 401]);
      expect(partner.asked.length - askedBefore).toBeLessThanOrEqual(2);
      expect(await statusOf(withOldKey)).toBe(401);
    },
  );

  test.concurrent('a JWT that expires ends its stream, and its successor keeps the session', async () => {
    const wire = await sessionWith(gateway, await corpToken({ exp: now() + 4 }));
    await (
      await openStream(wire)
    ).ended;
    await until('its refusal', async () => (await statusOf(wire.token)) === 401);
    wire.token = await corpToken();
    expect((await wire.call('it__echo')).result.isError).toBeUndefined();
  });
});

describe('single sign-on', () => {
  test("the callback's address, which holds the code, stays out of the log", async () => {
    corp.accounts.visitor = { email: 'visitor@example.com', groups: ['it-ops'] };
    const { jar, outcome } = await signOn('visitor');
    expect([outcome, (await jar.api('GET', '/session')).status]).toEqual(['done', 200]);
    expect(gateway.run.stderr).not.toContain('/callback');
  });

  test("a person signs in with the roles that their groups map to, and the provider's tokens are not kept", async () => {
    corp.accounts.operator = { email: 'ops@example.com', groups: ['it-ops'] };
    const { jar, outcome, headers } = await signOn('operator');
    expect([outcome, headers.get('set-cookie')]).toEqual([
      'done',
      expect.stringMatching(/gatehouse_session=[^,]*HttpOnly; SameSite=Strict/),
    ]);
    expect((await jar.api('GET', '/session')).body).toMatchObject({
      name: 'corp:ops@example.com',
      roles: ['admin'],
      password: 'none',
    });
    const { answer } = corp.granted('authorization_code').at(-1);
    const kept = (await dumpTables(gateway.databaseUrl)) + gateway.run.stderr;
    for (const secret of [answer.access_token, answer.id_token, GATEWAY_CLIENT.client_secret])
      expect(kept).not.toContain(secret);

    corp.accounts.operator = {};
    expect((await signOn('operator')).outcome).toBe('unmapped');
    expect((await jar.api('GET', '/users')).status).toBe(401);
  });

  test('an answer is taken only in the browser that asked, and only as the provider sent it', async () => {
    corp.accounts.member = { groups: ['engineering'] };
    const withParameter = (name, value) => (url) =>
      url.replace(new RegExp(`${name}=[^&]*`), `${name}=${value}`);
    const elsewhere = await corp.signIn(
      (await new Jar(gateway).fetch('/api/v1/sso/corp/start')).location,
      'member',
    );
    const tries = [
      await signOn('member', () => elsewhere),
      await signOn('member', withParameter('code', new URL(elsewhere).searchParams.get('code'))),
      await signOn('member', withParameter('iss', partner.issuer)),
      await signOn(undefined),
    ];
    expect(tries.map(({ outcome }) => outcome)).toEqual(['stale', 'failed', 'failed', 'refused']);
    for (const { jar } of tries) expect((await jar.api('GET', '/session')).status).toBe(401);
  });

  test('single sign-on holds across a restart, an outage and an expiry', async () => {
    const [{ jar: before }, midway] = [await signOn('member'), new Jar(gateway)];
    const { id } = (await before.api('GET', '/session')).body;
    const answer = await corp.signIn((await midway.fetch('/api/v1/sso/corp/start')).location, 'member');
    await gateway.stop();
    corp.isDown = true;
    const signIn = {
      ...gateway.config.signIn,
      consoleHours: 1.5 / 3600,
      passwords: false,
      oauth: { enabled: false },
    };
    await gateway.start({ config: { ...gateway.config, signIn } });

    expect((await before.api('GET', '/session')).body.id).toBe(id);
    expect(await statusOf(corpToken())).toBe(503);
    expect((await new Jar(gateway).fetch('/api/v1/sso/corp/start')).location).toContain('outcome=failed');
    await expect
      .poll(() => gateway.run.stderr)
      .toContain('The identity provider corp cannot be used: it answered with HTTP 503.');
    corp.isDown = false;
    await expect.poll(() => statusOf(corpToken()), { timeout: 10_000, interval: 250 }).toBe(200);

    expect((await midway.fetch(answer)).location).toContain('outcome=done');
    expect((await midway.api('GET', '/session')).body.id).toBe(id);
    await expect
      .poll(async () => (await midway.api('GET', '/session')).status, { timeout: 10_000 })
      .toBe(401);
    expect((await (await signOn('member')).jar.api('GET', '/session')).body.id).toBe(id);
  });

  test('with passwords and the built-in server off, only the providers remain', async () => {
    const jar = new Jar(gateway);
    expect((await jar.fetch('/.well-known/oauth-protected-resource/mcp')).body.authorization_servers).toEqual(
      [corp.issuer, partner.issuer],
    );
    expect((await jar.fetch('/.well-known/oauth-authorization-server')).status).toBe(404);
    expect((await jar.api('POST', '/session/password', { user: 'admin', password: 'a guess' })).status).toBe(
      403,
    );
  });
});
