import type { RequestListener } from 'node:http';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { OperatorError } from '../../core/model/errors.js';
import { serveStandIn } from '../../test/support/npm-metadata.js';
import { fetchRegistryJson } from './registry-json.js';

function fetchFrom(url: string, deadlineMs = 30_000) {
  return fetchRegistryJson({
    url,
    subject: 'notes',
    config: { registry: url, strictSSL: true },
    deadlineMs,
    maxBytes: 1000,
  });
}

async function serve(answer: RequestListener) {
  const standIn = await serveStandIn(answer);
  onTestFinished(() => standIn.close());
  return standIn.url;
}

test.each<[string, RequestListener]>([
  ['no such package (HTTP 404)', (_, response) => response.writeHead(404).end('{"error":"secret"}')],
  ['refused access (HTTP 401)', (_, response) => response.writeHead(401).end()],
  ['limiting requests (HTTP 429)', (_, response) => response.writeHead(429).end()],
  ['answered with HTTP 503', (_, response) => response.writeHead(503).end()],
  ['is not JSON', (_, response) => response.end('<html>secret')],
  ['larger than 1000 bytes', (_, response) => response.write(' '.repeat(1001))],
  [
    'larger than 1000 bytes',
    (_, response) =>
      response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(' '.repeat(100_000))),
  ],
  ['connection failed (ECONNRESET)', (request) => request.socket.destroy()],
  [
    'connection failed (EMAXREDIRECT)',
    (_, response) => response.writeHead(302, { location: '/again' }).end(),
  ],
])('says "%s" and quotes neither address nor answer', async (cause, answer) => {
  const error = await fetchFrom(`${await serve(answer)}/secret/notes`).catch((thrown: unknown) => thrown);
  expect(error).toBeInstanceOf(OperatorError);
  expect(String(error)).toContain(cause);
  expect(String(error)).not.toContain('secret');
});

test.each<[string, RequestListener]>([
  ['never starts', () => {}],
  ['never ends', (_, response) => response.write('{')],
])('an answer that %s meets the deadline', async (_, answer) => {
  await expect(fetchFrom(await serve(answer), 300)).rejects.toThrow('did not answer within 0.3 s');
});

test('follows a redirect to an answer of exactly the cap', async () => {
  const url = await serve((request, response) =>
    request.url === '/moved'
      ? response.end('{"a":1}'.padEnd(1000))
      : response.writeHead(301, { location: '/moved' }).end(),
  );
  expect(await fetchFrom(url)).toEqual({ a: 1 });
});
