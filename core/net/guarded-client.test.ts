import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { webListener } from '../../test/sandbox/listeners.js';
import { FetchError, guardedFetch, type GuardedRequest, USER_AGENT } from './guarded-client.js';
import { guardedDispatcher, mayDial, type Reach } from './guarded-dispatcher.js';

function fetchFrom(url: string, more: Partial<GuardedRequest> = {}, reach: Reach = 'configured', env = {}) {
  const dispatcher = guardedDispatcher(reach, env);
  onTestFinished(() => dispatcher.destroy());
  const { signal } = new AbortController();
  return guardedFetch(dispatcher, { url: new URL(url), deadlineMs: 30_000, maxBytes: 1000, signal, ...more });
}

const echoHeaders: RequestListener = (request, response) => response.end(JSON.stringify(request.headers));
const gzipped =
  (body: Buffer): RequestListener =>
  (_, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(body);

test.each<[string, RequestListener]>([
  ['larger than 1000 bytes', (_, response) => response.write(' '.repeat(1001))],
  ['larger than 1000 bytes', gzipped(gzipSync(' '.repeat(100_000)))],
  ['connection failed (Z_DATA_ERROR)', gzipped(Buffer.from('secret'))],
  ['connection failed (UND_ERR_SOCKET)', (request) => request.socket.destroy()],
  ['redirects more than 5 times', (_, response) => response.writeHead(302, { location: '/again' }).end()],
  [
    'redirects to another origin',
    (_, response) => response.writeHead(302, { location: 'http://[secret' }).end(),
  ],
])('says "%s" and quotes neither address nor answer', async (cause, answer) => {
  const error = await fetchFrom(`${(await webListener(answer)).url}secret`).catch(
    (thrown: unknown) => thrown,
  );
  expect(error).toBeInstanceOf(FetchError);
  expect(String(error)).toContain(cause);
  expect(String(error)).not.toContain('secret');
});

test.each<[string, RequestListener]>([
  ['never starts', () => {}],
  ['never ends', (_, response) => response.write('{')],
])('an answer that %s meets the deadline', async (_, answer) => {
  await expect(fetchFrom((await webListener(answer)).url, { deadlineMs: 300 })).rejects.toThrow(
    'did not answer within 0.3 s',
  );
});

test("the caller's signal ends the request with its own reason", async () => {
  const caller = new AbortController();
  const { url } = await webListener(() => caller.abort(new Error('shutting down')));
  await expect(fetchFrom(url, { signal: caller.signal })).rejects.toThrow(/^shutting down$/);
});

test('reads a compressed answer of exactly the cap', async () => {
  const text = 'é'.repeat(500);
  expect(await fetchFrom((await webListener(gzipped(gzipSync(text)))).url)).toMatchObject({
    status: 200,
    text,
  });
});

test('a redirect leaves the origin only for an allowed one, and the credentials stay behind', async () => {
  const other = await webListener(echoHeaders);
  const { url } = await webListener((request, response) =>
    request.url === '/here'
      ? echoHeaders(request, response)
      : response.writeHead(301, { location: request.url === '/near' ? '/here' : other.url }).end(),
  );
  const authorization = 'Bearer secret';
  expect(JSON.parse((await fetchFrom(`${url}near`, { authorization })).text)).toMatchObject({
    authorization,
    'user-agent': USER_AGENT,
  });
  await expect(fetchFrom(url, { authorization })).rejects.toThrow('another origin');
  expect(other.sockets).toEqual([]);

  const { text } = await fetchFrom(url, { authorization, otherOrigins: [new URL(other.url).origin] });
  expect(JSON.parse(text)).toMatchObject({ host: other.address });
  expect(text).not.toContain('secret');
});

test.each(['127.0.0.1', 'localhost', '2130706433', '[::ffff:127.0.0.1]'])(
  '%s is reached only where an admin named it',
  async (host) => {
    const { port, sockets } = await webListener();
    const url = `http://${host}:${port}/`;
    await expect(fetchFrom(url, {}, 'public')).rejects.toThrow('not one that may be contacted');
    expect(sockets).toEqual([]);
    expect(await fetchFrom(`http://${host.replace(/^\[.*/, '127.0.0.1')}:${port}/`)).toMatchObject({
      text: 'hello',
    });
  },
);

test.each([
  ['93.184.215.14', true, true],
  ['10.0.0.7', true, false],
  ['fd00::7', true, false],
  ['0.0.0.0', true, false],
  ['169.254.1.1', false, false],
  ['fe80::1', false, false],
])('%s: within the configured reach is %s, within the public one %s', (address, configured, open) => {
  expect([mayDial(address, 'configured'), mayDial(address, 'public')]).toEqual([configured, open]);
});

test('a configured address is reached through the proxy', async () => {
  const target = await webListener();
  const asked: unknown[] = [];
  const proxy = createServer().on('connect', (request, socket) => {
    asked.push(request.url);
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(connect(target.port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const env = { HTTP_PROXY: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
  const address = `127.0.0.2:${target.port}`;
  expect(await fetchFrom(`http://${address}/`, {}, 'configured', env)).toMatchObject({ text: 'hello' });
  expect(asked).toEqual([address]);
});

test('a proxy setting that is no URL is named, but not repeated', () => {
  expect(() => guardedDispatcher('configured', { HTTPS_PROXY: 'me:secret@proxy' })).toThrow(
    /^A proxy setting is not an http or https URL\. [^@]*$/,
  );
});
