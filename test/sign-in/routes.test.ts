import { EventEmitter, once } from 'node:events';
import { request } from 'node:http';
import { PassThrough } from 'node:stream';
import Fastify from 'fastify';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { apiPlugin } from '../../gateway/api/plugin.js';
import { OpenResponses } from '../../gateway/identity/open-responses.js';
import { startGateway } from '../support/gateway.js';
import { changeUser, Jar, OAuthClient, ping, userNamed } from './support.js';

const ROLES = ['admin', 'auditor', 'approver', 'user'];
const PUBLIC_URL = 'https://gateway.example.com';
let gateway;
let routes;

beforeAll(async () => {
  gateway = await startGateway({ config: { publicUrl: PUBLIC_URL } });
  const { paths } = await (await fetch(`${gateway.url}/api/v1/openapi.json`)).json();
  routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, route]) => ({
      name: `${method.toUpperCase()} ${path}`,
      roles: route['x-roles'],
    })),
  );
});

afterAll(() => gateway?.dispose());

/** The input is one that no route takes, so that a caller who is let in gets a 400 or a 404 and changes nothing. */
async function outcomeOf(name, token) {
  const [method, path] = name.replaceAll(/\{\w+\}/g, 'x').split(' ');
  const response = await fetch(`${gateway.url}/api/v1${path}`, {
    method,
    headers: { 'content-type': 'application/json', ...(token && { authorization: `Bearer ${token}` }) },
    ...(method !== 'GET' && { body: '{' }),
    redirect: 'manual',
  });
  await response.body?.cancel();
  return { 401: 'unauthenticated', 403: 'forbidden', 500: 'fault' }[response.status] ?? 'let in';
}

test('every API route lets in the roles that it declares, and nobody else', async () => {
  const callers = { nobody: undefined, "an admin's mcp token": await gateway.token('admin') };
  for (const role of ROLES) callers[role] = await gateway.token(`an-${role}`, { kind: 'api', roles: [role] });
  const guarded = routes.filter(({ roles }) => roles);
  expect(guarded.length).toBeGreaterThan(60);

  const [seen, expected] = [{}, {}];
  const tryAll = async ([caller, token]) => {
    for (const { name, roles } of guarded) {
      const isAllowed = roles.includes(caller) || roles.includes('user');
      seen[`${name} as ${caller}`] = await outcomeOf(name, token);
      expected[`${name} as ${caller}`] = !ROLES.includes(caller)
        ? 'unauthenticated'
        : isAllowed
          ? 'let in'
          : 'forbidden';
    }
  };
  await Promise.all(Object.entries(callers).map(tryAll));
  expect(seen).toEqual(expected);
});

test('a role that is taken away while a request is arriving no longer counts', async () => {
  const token = await gateway.token('demoted', { kind: 'api', roles: ['admin'] });
  const slow = request(`${gateway.url}/api/v1/users`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', expect: '100-continue' },
  });
  await once(slow, 'continue');
  await changeUser(gateway, 'demoted', { roles: [] });
  const [response] = await once(slow.end(JSON.stringify({ name: 'spare', roles: ['admin'] })), 'response');
  expect([response.resume().statusCode, await userNamed(gateway, 'spare')]).toEqual([403, undefined]);
});

test('only the steps of signing in are public', () => {
  const signingIn =
    /^\w+ \/(session|session\/password|sign-in-methods|sso\/.*|authorizations\/\{id\}|connections\/(callback|client\.json))$/;
  expect(routes.filter(({ name, roles }) => !roles && !signingIn.test(name))).toEqual([]);
});

test('a route that declares no role is refused, even to an admin', async () => {
  const directory = { authenticate: () => ({ user: { roles: ['admin'] } }) };
  const declared = { given: ['admin'], missing: undefined, empty: [], misspelt: 'admin' };
  const app = Fastify().register(apiPlugin, {
    directory,
    responses: { add() {} },
    routes: Object.entries(declared).map(([name, access]) => ({
      method: 'GET',
      path: `/${name}`,
      access,
      handle: () => ({}),
    })),
  });
  const statuses = {};
  for (const name of Object.keys(declared))
    statuses[name] = (
      await app.inject({ url: `/${name}`, headers: { authorization: 'Bearer any' } })
    ).statusCode;
  expect(statuses).toEqual({ given: 200, missing: 403, empty: 403, misspelt: 403 });
});

test("one user's flood of requests is refused beyond a cap, and keeps nobody else out", async () => {
  const directory = { authenticate: (token) => ({ user: { id: token, roles: [] } }) };
  const held = [];
  const handle = ({ query }) => (query.hold ? new Promise((resolve) => held.push(resolve)) : {});
  const routes = [{ method: 'POST', path: '/work', access: 'signed-in', handle }];
  const app = Fastify().register(apiPlugin, { directory, routes });
  const ask = (user, query) =>
    app.inject({ method: 'POST', url: '/work', query, headers: { authorization: `Bearer ${user}` } });

  const flood = Promise.all(Array.from({ length: 200 }, () => ask('eager', { hold: 'yes' })));
  await expect.poll(() => held.length).toBe(200);
  const refused = await ask('eager');
  expect([refused.statusCode, refused.headers['retry-after']]).toEqual([429, '1']);
  expect(refused.json().error.message).toContain('200 requests under way');
  expect((await ask('other')).statusCode).toBe(200);

  for (const release of held) release({});
  await flood;
  expect((await ask('eager')).statusCode).toBe(200);
});

test("a download is cut short when its reader's token is revoked", async () => {
  const directory = Object.assign(new EventEmitter(), {
    authenticate: () => ({ tokenId: 'reader', user: { roles: [] } }),
  });
  const endless = new PassThrough();
  endless.write('the first line');
  const routes = [{ method: 'GET', path: '/download', access: 'signed-in', handle: () => endless }];
  const app = Fastify({ forceCloseConnections: true }).register(apiPlugin, {
    directory,
    routes,
    responses: new OpenResponses(directory),
  });
  onTestFinished(() => app.close());
  const response = await fetch(`${await app.listen({ host: '127.0.0.1', port: 0 })}/download`, {
    headers: { authorization: 'Bearer any' },
  });
  directory.emit('revoked', 'reader');
  await expect(response.text()).rejects.toThrow('terminated');
});

test('behind a proxy every address is the public one, and cookies are for https and that host alone', async () => {
  const jar = new Jar(gateway);
  const { link } = await gateway.api('POST', '/sign-in-links', {});
  const { headers } = await jar.api('POST', '/session', { code: link.split('code=')[1] });
  expect(headers.get('set-cookie')).toMatch(
    /^__Host-gatehouse_session=[^;]+; Path=\/; HttpOnly; Secure; SameSite=Strict$/,
  );
  const { body } = await jar.fetch('/.well-known/oauth-protected-resource/mcp');
  expect(body).toMatchObject({ resource: `${PUBLIC_URL}/mcp`, authorization_servers: [PUBLIC_URL] });

  const client = await OAuthClient.register(gateway);
  const begun = await client.begin(jar, { resource: body.resource });
  expect(begun.headers.getSetCookie().filter((line) => !/samesite=lax; secure; httponly/.test(line))).toEqual(
    [],
  );
  const { location } = (await jar.decide(begun, true)).body;
  expect(new URL(location).origin).toBe(PUBLIC_URL);
  const answer = new URL((await jar.fetch(new URL(location).pathname)).location).searchParams;
  expect((await ping(gateway, (await client.redeem(answer.get('code'))).access_token)).status).toBe(200);
});
