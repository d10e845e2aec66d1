import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { RequestListener } from 'node:http';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { expect, onTestFinished, test } from 'vitest';
import { scannerSettingsSchema } from '../../core/model/scan.js';
import { START_TEST_USER_AGENT } from '../../scanner/probe/hosted.js';
import { runStartTest } from '../../scanner/probe/start-test.js';
import { webListener } from '../sandbox/listeners.js';
import { ROOT } from '../support/gateway.js';
import { httpServer, repliesWith, tool } from './small-server.js';

async function startTest(reference: string, { settings = {}, ...options } = {}) {
  const target = { serverId: 'wiki', name: 'wiki', source: { kind: 'url', reference }, args: [] };
  const tested = await runStartTest(target, {
    chosenBy: 'admin',
    settings: scannerSettingsSchema.parse({ startTest: settings }).startTest,
    hostEnv: {},
    signal: new AbortController().signal,
    ...options,
  });
  return tested.startTest;
}

const status =
  (code: number, headers = {}): RequestListener =>
  (_, response) =>
    response.writeHead(code, headers).end();
const refusal = (message: string, code = -32603) => ({ error: { code, message } });
const speaking = (protocolVersion: string) =>
  httpServer({ initialize: { result: { protocolVersion, capabilities: {} } } });
const listing = (reply?: object) => httpServer(repliesWith([], { 'tools/list': reply }));

test.each(['legacy', 'modern'])("a server of the SDK's %s era is verified", async (era) => {
  const server = spawn(process.execPath, [join(ROOT, 'test/conformance/server/http.mjs'), '--era', era]);
  onTestFinished(() => void server.kill());
  const { outcome, listed } = await startTest(String(await once(server.stdout, 'data')).trim());
  expect(outcome).toBe('verified');
  expect(Math.min(...Object.values(listed))).toBeGreaterThan(0);
});

test('Streamable HTTP is tried first, then SSE', async () => {
  const asked: string[] = [];
  let transport: SSEServerTransport;
  const { url } = await webListener((request, response) => {
    asked.push(`${request.method} ${request.url}`);
    if (request.url.startsWith('/messages')) return void transport.handlePostMessage(request, response);
    if (request.method !== 'GET') return void response.writeHead(405).end();
    const server = new McpServer({ name: 'old', version: '1.0.0' });
    server.registerTool('read', {}, () => ({ content: [] }));
    void server.connect((transport = new SSEServerTransport('/messages', response)));
  });
  expect(await startTest(`${url}sse`)).toMatchObject({ outcome: 'verified', listed: { tools: 1 } });
  expect(asked.slice(0, 2)).toEqual(['POST /sse', 'GET /sse']);
});

test('it names itself, sends no credential and calls no tool', async () => {
  const [methods, senders] = [[], new Set()];
  const { url } = await webListener((request, response) => {
    senders.add(`${request.headers['user-agent']} ${request.headers.authorization}`);
    httpServer(repliesWith([tool('erase')]), methods)(request, response);
  });
  expect((await startTest(url)).outcome).toBe('verified');
  expect(methods).toEqual(['initialize', 'notifications/initialized', 'tools/list']);
  expect([...senders]).toEqual([`${START_TEST_USER_AGENT} undefined`]);
});

test.each<[string, string, RequestListener]>([
  ['verified', 'listed its tools', listing({ result: { tools: [] } })],
  ['verified', 'listed its tools', listing({ result: { tools: [tool('twice'), tool('twice')] } })],
  ['needs-credentials', 'a login (HTTP 401)', status(401)],
  ['needs-credentials', 'a payment (HTTP 402)', status(402)],
  ['needs-credentials', 'a login (HTTP 403)', status(403)],
  [
    'needs-credentials',
    'HTTP 401',
    (request, response) => response.writeHead(request.method === 'GET' ? 401 : 405).end(),
  ],
  ['needs-credentials', 'Missing API key', listing(refusal('Missing API key'))],
  ['failed', 'HTTP 404', status(404)],
  ['failed', 'HTTP 500', status(500)],
  ['failed', 'closed the connection', (request) => request.socket.destroy()],
  ['failed', 'without an answer', (_, response) => response.end('<html>')],
  ['failed', 'advertises tools but cannot list them: "Method not found"', listing(undefined)],
  ['failed', 'its answer holds no list', listing({ result: {} })],
  ['failed', 'tools/list failed: "Broken"', listing(refusal('Broken'))],
  ['failed', 'clients refuse', listing({ result: { tools: [{ description: 'Has no name' }] } })],
  ['failed', 'unknown protocol revision "1.0"', speaking('1.0')],
  ['unsupported', 'unknown protocol revision "2099-01-01"', speaking('2099-01-01')],
  [
    'unsupported',
    'speaks no protocol revision',
    httpServer({ 'server/discover': { result: { supportedVersions: ['2099-01-01'] } } }),
  ],
  ['unsupported', 'redirects to another address', status(302, { location: '/elsewhere' })],
])('%s: %s', async (outcome, reason, answer) => {
  expect(await startTest((await webListener(answer)).url)).toMatchObject({
    outcome,
    reason: expect.stringContaining(reason),
  });
});

test('silence and a closed port are failures', async () => {
  const { url, close } = await webListener(() => {});
  expect(await startTest(url, { seconds: 0.3 })).toMatchObject({
    outcome: 'failed',
    reason: 'The server did not list its tools within 0.3 s.',
  });
  close();
  expect(await startTest(url)).toMatchObject({
    outcome: 'failed',
    reason: expect.stringContaining('ECONNREFUSED'),
  });
});

test.each([
  ['placeholder', '{tenant}/mcp', {}],
  ['placeholder', 'mcp?key=YOUR_API_KEY', {}],
  ['scanner.startTest.catalog', '', { chosenBy: 'catalog' }],
  ['exclusion list', '', { chosenBy: 'catalog', settings: { catalog: true, exclude: ['localhost'] } }],
  ['not public', '', { chosenBy: 'catalog', settings: { catalog: true } }],
])('no contact is made, for the reason "%s"', async (reason, path, options) => {
  const { port, sockets } = await webListener(httpServer(repliesWith([])));
  const url = `http://localhost:${port}/`;
  expect(await startTest(url + path, options)).toMatchObject({
    outcome: 'unsupported',
    reason: expect.stringContaining(reason),
  });
  expect(sockets).toEqual([]);
  expect((await startTest(url)).outcome).toBe('verified');
});
