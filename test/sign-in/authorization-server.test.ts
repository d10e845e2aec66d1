import { randomUUID } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { makeCertificate } from '../sandbox/listeners.js';
import { dumpTables } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { Wire } from '../support/wire.js';
import { startDocumentHost } from './stand-ins.js';
import {
  changeUser,
  eventsOf,
  Jar,
  OAuthClient,
  openStream,
  ping,
  REDIRECT_URI,
  sessionWith,
  signedIn,
  useUpAttempts,
} from './support.js';

let gateway;
let jar;
let client;
let listed;
let unlisted;

beforeAll(async () => {
  const certificate = await makeCertificate(mkdtempSync(join(process.env.TEST_SCRATCH, 'certificate-')));
  [listed, unlisted] = [await startDocumentHost(certificate), await startDocumentHost(certificate)];
  const servers = { it: new Fixture().entry(), other: new Fixture().entry() };
  const config = { servers, policy: ALLOW_ALL, signIn: { oauth: { privateClientOrigins: [listed.origin] } } };
  gateway = await startGateway({ config, env: { NODE_EXTRA_CA_CERTS: certificate.certFile } });
  await gateway.api('POST', '/toolsets', { name: 'few', entry: { tools: ['it__echo'] } });
  [jar, client] = [await signedIn(gateway, 'dev'), await OAuthClient.register(gateway)];
});

afterAll(() => Promise.all([gateway?.dispose(), listed?.close(), unlisted?.close()]));

const statusOf = async ({ access_token }, path) => (await ping(gateway, access_token, path)).status;
const errorAt = ({ location }) => new URL(location).searchParams.get('error');

describe('discovery', () => {
  test('each endpoint challenges with metadata of its own', async () => {
    for (const base of ['', '/servers/it', '/servers/absent', '/toolsets/few']) {
      for (const path of [`${base}/mcp`, `${base}/sse`]) {
        const url = `${gateway.url}/.well-known/oauth-protected-resource${path}`;
        const { status, headers } = await jar.fetch(`${path}?mode=compact`);
        expect([status, headers.get('www-authenticate')]).toEqual([
          401,
          `Bearer realm="gatehouse", resource_metadata="${url}", scope="mcp"`,
        ]);
        expect((await jar.fetch(url)).body).toMatchObject({
          resource: gateway.url + path,
          authorization_servers: [gateway.url],
          scopes_supported: ['mcp'],
        });
      }
    }
    expect((await ping(gateway, 'wrong')).headers.get('www-authenticate')).toContain('error="invalid_token"');
    expect((await jar.fetch('/.well-known/oauth-protected-resource')).body.resource).toBe(gateway.url);
    expect((await jar.fetch('/.well-known/oauth-protected-resource/api/v1')).status).toBe(404);
  });

  test('the server offers only the code flow with S256, whatever host a request claims', async () => {
    const headers = { 'x-forwarded-host': 'elsewhere.example.com', 'x-forwarded-proto': 'https' };
    expect((await jar.fetch('/.well-known/oauth-authorization-server', { headers })).body).toMatchObject({
      issuer: gateway.url,
      token_endpoint: `${gateway.url}/oauth/token`,
      response_types_supported: ['code'],
      grant_types_supported: ['authorization_code', 'refresh_token'],
      code_challenge_methods_supported: ['S256'],
      client_id_metadata_document_supported: true,
      authorization_response_iss_parameter_supported: true,
    });
    expect(gateway.run.stdout + gateway.run.stderr).not.toContain('oidc-provider');
  });
});

describe('the code flow', () => {
  test('an access token works only at the endpoint that it was issued for', async () => {
    const paths = ['/mcp', '/servers/it/mcp', '/servers/other/mcp', '/toolsets/few/mcp'];
    for (const [resource, own] of [
      [undefined, '/mcp'],
      [`${gateway.url}/servers/it/sse`, '/servers/it/mcp'],
      [`${gateway.url}/toolsets/few/mcp?mode=compact`, '/toolsets/few/mcp'],
    ]) {
      const tokens = await client.signIn(jar, { resource });
      for (const path of paths)
        expect([path, await statusOf(tokens, path)]).toEqual([path, path === own ? 200 : 401]);
      const headers = { authorization: `Bearer ${tokens.access_token}` };
      expect((await new Jar(gateway).fetch('/api/v1/session', { headers })).status).toBe(401);
      expect((await client.refresh(tokens, { resource: `${gateway.url}/servers/other/mcp` })).error).toBe(
        'invalid_target',
      );
    }
    expect(errorAt(await client.begin(jar, { resource: 'https://elsewhere.example.com/mcp' }))).toBe(
      'invalid_target',
    );
  });

  test("an endpoint's token serves its twin of the old transport", async () => {
    const path = '/servers/it/sse';
    const { access_token: token } = await client.signIn(jar, { resource: gateway.url + path });
    const old = await gateway.connect('dev', { path, token, kind: 'v1-sse' });
    expect((await old.call('echo')).isError).toBeUndefined();
    await old.close();
  });

  test('a reused code is refused, and ends what it gave', async () => {
    const answer = await client.authorize(jar);
    expect(answer).toMatchObject({ state: 'the-state', iss: gateway.url });
    const tokens = await client.redeem(answer.code);
    expect(await statusOf(tokens)).toBe(200);
    expect((await client.redeem(answer.code)).error).toBe('invalid_grant');
    expect(await statusOf(tokens)).toBe(401);

    const { code } = await client.authorize(jar);
    const raced = await Promise.all(Array.from({ length: 8 }, () => client.redeem(code)));
    expect(raced.filter(({ error }) => error === 'invalid_grant').length).toBeGreaterThanOrEqual(7);
  });

  test('a code needs its verifier, its client and its redirect URI', async () => {
    const { code } = await client.authorize(jar);
    const { id } = await OAuthClient.register(gateway);
    for (const wrong of [
      { code_verifier: 'x'.repeat(43) },
      { client_id: id },
      { redirect_uri: `${REDIRECT_URI}/` },
    ])
      expect((await client.redeem(code, wrong)).error).toBe('invalid_grant');
    for (const weak of [
      { code_challenge: undefined, code_challenge_method: undefined },
      { code_challenge_method: 'plain' },
    ])
      expect(errorAt(await client.begin(jar, weak))).toBe('invalid_request');
  });

  test('a near-miss redirect URI gets an error page, and no redirect', async () => {
    const registered = 'https://app.example.com/callback';
    const web = await OAuthClient.register(gateway, { redirect_uris: [registered, REDIRECT_URI] });
    for (const redirect_uri of [
      `${registered}/`,
      `${registered}x`,
      `${registered}?next=1`,
      `${registered}/../callback`,
      'https://app.example.com/Callback',
      'https://app.example.com:8443/callback',
      'http://app.example.com/callback',
      'https://app.example.com.example.net/callback',
      'https://app.example.com@example.net/callback',
      'http://127.0.0.1:9/other',
      'http://localhost:9/callback',
      undefined,
    ]) {
      const { status, location, text } = await web.begin(jar, { redirect_uri });
      expect({ redirect_uri, status, location }).toEqual({ redirect_uri, status: 400, location: null });
      expect(text).toContain('This client cannot sign in');
    }
    // RFC 8252: a program on a desktop takes whichever port is free.
    for (const redirect_uri of [registered, 'http://127.0.0.1:10/callback'])
      expect((await web.begin(jar, { redirect_uri })).location).toContain('/api/v1/authorizations/');
  });

  test('a faulty request leads to no other site before the user has answered', async () => {
    for (const redirect_uri of ['https://app.example.com/callback', 'editor://vendor.mcp/callback']) {
      const web = await OAuthClient.register(gateway, { redirect_uris: [redirect_uri] });
      for (const fault of [
        { prompt: 'none' },
        { response_type: 'token' },
        { prompt: 'none', response_mode: 'form_post' },
      ]) {
        const { location, text } = await web.begin(jar, { redirect_uri, ...fault });
        expect([location, text]).toEqual([null, expect.stringContaining('This client cannot sign in')]);
      }
      expect((await web.authorize(jar, { redirect_uri }, false)).error).toBe('access_denied');
    }
  });

  test('consent is asked every time, and only the browser that began can give it', async () => {
    await client.signIn(jar);
    expect(errorAt(await client.begin(jar, { prompt: 'none' }))).toBe('login_required');
    expect((await client.authorize(jar, {}, false)).error).toBe('access_denied');

    const stranger = new Jar(gateway);
    const decision = `${(await client.begin(stranger)).location}/decision`;
    const decide = async (from, headers) =>
      (
        await from.fetch(decision, {
          method: 'POST',
          headers: { 'content-type': 'application/json', ...headers },
          body: '{"allow":true}',
        })
      ).status;
    expect(await decide(jar, { 'x-gatehouse-console': '1' })).toBe(404);
    expect(await decide(stranger, { 'x-gatehouse-console': '1' })).toBe(401);
    expect(await decide(stranger, { authorization: `Bearer ${gateway.adminToken}` })).toBe(403);
    expect(await decide(jar)).toBe(403);
  });

  test('refresh tokens rotate, the session survives, and a reused one ends the grant', async () => {
    const first = await client.signIn(jar, { scope: 'openid offline_access unheard-of', prompt: 'consent' });
    const wire = await sessionWith(gateway, first.access_token);
    const stream = await openStream(wire);
    const second = await client.refresh(first);
    expect(second.scope).toBe('mcp');
    expect(second.refresh_token).not.toBe(first.refresh_token);
    wire.token = second.access_token;
    expect((await wire.call('it__echo')).result.isError).toBeUndefined();
    const dump = await dumpTables(gateway.databaseUrl);
    for (const secret of [second.access_token, second.refresh_token]) expect(dump).not.toContain(secret);

    expect((await client.refresh(first)).error).toBe('invalid_grant');
    await stream.ended;
    expect([await statusOf(second), (await client.refresh(second)).error]).toEqual([401, 'invalid_grant']);
    expect((await eventsOf(gateway, 'grant.revoke'))[0].details.after.reason).toBe(
      'its refresh token was used twice',
    );
  });

  test.each([
    ['its user', async (own, { id }) => own.api('DELETE', `/account/grants/${id}`)],
    ['an admin', (_own, { id }) => gateway.api('DELETE', `/grants/${id}`)],
    ['its client', (_own, _grant, tokens) => client.post('/oauth/revoke', { token: tokens.refresh_token })],
    ['disabling its user', (_own, { user }) => changeUser(gateway, user, { disabled: true })],
  ])('a grant is ended by %s, with its open stream', async (name, end) => {
    const own = await signedIn(gateway, name);
    const tokens = await client.signIn(own);
    const stream = await openStream(await sessionWith(gateway, tokens.access_token));
    const { body: grants } = await own.api('GET', '/account/grants');
    expect(grants).toMatchObject([{ user: name, client: 'Test client', endpoint: '/mcp' }]);
    await end(own, grants[0], tokens);
    await stream.ended;
    expect([await statusOf(tokens), (await client.refresh(tokens)).error]).toEqual([401, 'invalid_grant']);
  });
});

describe('clients', () => {
  test('registration takes what desktop and web clients send, and no unsafe redirect', async () => {
    const editor = {
      redirect_uris: ['editor://vendor.mcp/oauth/callback'],
      scope: 'read write',
      grant_types: ['authorization_code', 'urn:ietf:params:oauth:grant-type:device_code'],
    };
    expect(await OAuthClient.register(gateway, editor)).toMatchObject({
      status: 201,
      body: { grant_types: ['authorization_code'] },
    });
    const secretive = await OAuthClient.register(gateway, {
      token_endpoint_auth_method: 'client_secret_post',
      application_type: 'web',
    });
    const { code } = await secretive.authorize(jar);
    expect((await secretive.redeem(code, { client_secret: 'wrong' })).error).toBe('invalid_client');
    expect(
      await statusOf(await secretive.redeem(code, { client_secret: secretive.body.client_secret })),
    ).toBe(200);

    for (const application_type of ['web', 'native']) {
      for (const uri of [
        'http://app.example.com/callback',
        'javascript:void(0)',
        'data:text/html,x',
        `${REDIRECT_URI}#x`,
      ])
        expect([
          uri,
          (await OAuthClient.register(gateway, { application_type, redirect_uris: [uri] })).status,
        ]).toEqual([uri, 400]);
    }
  });

  test('a client is known by its metadata document, which must name itself', async () => {
    const described = new OAuthClient(gateway, listed.publish('/client.json'));
    const { location } = await described.begin(jar);
    expect((await jar.fetch(`${location}/request`)).body).toMatchObject({
      client: 'Published client',
      publisher: new URL(listed.origin).host,
    });
    expect(await statusOf(await described.refresh(await described.signIn(jar)))).toBe(200);

    for (const id of [
      listed.publish('/borrowed.json', { client_id: described.id }),
      `${listed.origin}/missing.json`,
    ])
      expect(await new OAuthClient(gateway, id).begin(jar)).toMatchObject({ status: 400, location: null });
    expect((await described.begin(jar, { redirect_uri: 'https://app.example.com/callback' })).status).toBe(
      400,
    );
  });

  test('a stranger with a key can have only so many assertions stored, and keys fetched', async () => {
    const { privateKey, publicKey } = await generateKeyPair('ES256');
    const jwks = { keys: [await exportJWK(publicKey)] };
    async function outcomeOf(keys, lifetime = '1m') {
      const signer = await OAuthClient.register(gateway, {
        token_endpoint_auth_method: 'private_key_jwt',
        ...keys,
      });
      const client_assertion = await new SignJWT({
        iss: signer.id,
        sub: signer.id,
        aud: gateway.url,
        jti: randomUUID(),
      })
        .setProtectedHeader({ alg: 'ES256' })
        .setExpirationTime(lifetime)
        .sign(privateKey);
      const client_assertion_type = 'urn:ietf:params:oauth:client-assertion-type:jwt-bearer';
      const { error } = await signer.refresh(
        { refresh_token: 'none' },
        { client_assertion, client_assertion_type },
      );
      return error === 'invalid_grant' ? 'recognised' : error;
    }
    const published = { jwks_uri: listed.publish('/keys', jwks) };
    expect([await outcomeOf(published), await outcomeOf({ jwks }, '1y')]).toEqual([
      'recognised',
      'invalid_client',
    ]);

    await useUpAttempts(gateway, 'client documents for 127.0.0.1');
    await useUpAttempts(gateway, 'assertions from 127.0.0.1');
    expect(await outcomeOf({ jwks })).toBe('temporarily_unavailable');
    await outcomeOf(published);
    expect(listed.asked.filter((path) => path === '/keys')).toHaveLength(1);
  });

  test('a metadata document is not fetched from a private address that no admin listed', async () => {
    expect((await new OAuthClient(gateway, unlisted.publish('/client.json')).begin(jar)).status).toBe(400);
    expect([listed.connections > 0, unlisted.connections]).toEqual([true, 0]);
  });
});

test('clients and grants survive a restart, and an access token that expires ends its stream but not its session', async () => {
  const before = await client.signIn(jar);
  const [midway, withdrawn] = await Promise.all(
    ['/midway.json', '/withdrawn.json'].map(async (path) => {
      const browser = await signedIn(gateway, path);
      const { location } = await new OAuthClient(gateway, listed.publish(path)).begin(browser);
      return () => browser.fetch(`${location}/request`);
    }),
  );
  delete listed.documents['/withdrawn.json'];
  await gateway.stop();
  await gateway.start({
    config: {
      ...gateway.config,
      signIn: { oauth: { ...gateway.config.signIn.oauth, accessTokenSeconds: 2, refreshGraceSeconds: 30 } },
    },
  });
  expect(await statusOf(before)).toBe(200);
  // The consent page must fetch the document anew, as on another replica, or half a minute into a sign-in.
  expect((await midway()).body).toMatchObject({ client: 'Published client' });
  expect((await withdrawn()).body.error.message).toContain('metadata document cannot be read');

  const [brief, twin] = await Promise.all([client.refresh(before), client.refresh(before)]);
  const wire = await sessionWith(gateway, brief.access_token);
  const streams = [await openStream(wire), await openStream(new Wire(wire.url, wire.token))];
  await Promise.all(streams.map(({ ended }) => ended));
  await expect.poll(() => statusOf(brief)).toBe(401);
  wire.token = (await client.refresh(twin)).access_token;
  expect((await wire.call('it__echo')).result.isError).toBeUndefined();
});
