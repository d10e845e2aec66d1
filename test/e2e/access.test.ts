import { once } from 'node:events';
import { request } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { dumpTables } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { gatehouse, startGateway } from '../support/gateway.js';
import { openSession } from '../support/wire.js';

const ADMIN_TOKEN = 'an-admin-token-of-at-least-32-characters';
let gateway;
let token;

beforeAll(async () => {
  const config = { servers: { it: new Fixture().entry() }, allowedOrigins: ['https://app.example.com'] };
  gateway = await startGateway({ config, env: { GATEHOUSE_ADMIN_TOKEN: ADMIN_TOKEN } });
  token = await gateway.token('user');
});

afterAll(() => gateway?.dispose());

async function send(method, path, headers = {}, body = {}) {
  const sent = request(gateway.url + path, {
    method,
    headers: { 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(
    sent.end(method === 'POST' || method === 'PUT' ? JSON.stringify(body) : undefined),
    'response',
  );
  return response.resume();
}

const bearer = (value) => ({ authorization: `Bearer ${value}` });
const INITIALIZE = { jsonrpc: '2.0', id: 1, method: 'initialize', params: {} };
const statusOf = async (headers, path = '/mcp') => (await send('POST', path, headers, INITIALIZE)).statusCode;

test('every MCP route needs an mcp token', async () => {
  for (const path of ['/mcp', '/servers/it/mcp']) expect(await statusOf(bearer(token), path)).toBe(200);
  for (const headers of [{}, bearer('wrong'), bearer(ADMIN_TOKEN)]) {
    for (const path of [
      '/mcp',
      '/messages',
      '/servers/it/mcp',
      '/servers/absent/mcp',
      `/mcp?access_token=${token}`,
    ]) {
      expect(await statusOf(headers, path)).toBe(401);
    }
    expect((await send('GET', '/sse', headers)).headers['www-authenticate']).toMatch(/^Bearer/);
  }
  expect(await statusOf(bearer(token), '/servers/absent/mcp')).toBe(404);
});

test('a foreign Host or Origin is refused, even with a good token', async () => {
  expect(await statusOf({ ...bearer(token), host: 'rebound.example.com' })).toBe(403);
  for (const origin of ['https://evil.example.com', 'http://127.0.0.1:1', 'null'])
    expect(await statusOf({ ...bearer(token), origin })).toBe(403);
  expect(await statusOf({ ...bearer(token), origin: gateway.url })).toBe(200);
  const listed = await send(
    'POST',
    '/mcp',
    { ...bearer(token), origin: 'https://app.example.com' },
    INITIALIZE,
  );
  expect(listed.headers['access-control-allow-origin']).toBe('https://app.example.com');
});

test('a change made with the console cookie needs the header that other sites cannot send', async () => {
  const code = /code=(\S+)/.exec((await gateway.cli(['sign-in'])).stdout)[1];
  const [setCookie] = (await send('POST', '/api/v1/session', {}, { code })).headers['set-cookie'];
  expect(setCookie).toMatch(/HttpOnly.*SameSite=Strict/);
  const cookie = setCookie.split(';')[0];
  expect((await send('POST', '/api/v1/tokens', { cookie }, { user: 'x' })).statusCode).toBe(403);
  expect(
    (await send('POST', '/api/v1/tokens', { cookie, 'x-gatehouse-console': '1' }, { user: 'x' })).statusCode,
  ).toBe(200);
});

test('tokens are stored hashed, and revoking one ends its session at once', async () => {
  const wire = await openSession(gateway, 'leaver');
  const stream = await fetch(wire.url, {
    headers: { ...wire.headers, ...bearer(wire.token), accept: 'text/event-stream' },
  });
  expect(await dumpTables(gateway.databaseUrl)).not.toMatch(new RegExp(`${wire.token}|${ADMIN_TOKEN}`));

  const env = { GATEHOUSE_URL: gateway.url, GATEHOUSE_TOKEN: ADMIN_TOKEN };
  const { id } = JSON.parse((await gatehouse(['token', 'list', '--json'], { env })).stdout).find(
    ({ user }) => user === 'leaver',
  );
  expect((await gatehouse(['token', 'revoke', id], { env })).code).toBe(0);
  await stream.text();
  expect((await wire.request('ping')).status).toBe(401);
});
