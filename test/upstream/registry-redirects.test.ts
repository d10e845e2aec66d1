import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readDocument, RegistryClient } from '../../core/sandbox/install/registry-client.js';
import { webListener } from '../sandbox/listeners.js';

const get = (url) =>
  new RegistryClient({}, new AbortController().signal).get(new URL(url), {
    accept: '*/*',
    authorization: 'Bearer own',
    tls: {},
  });

test("a registry's redirect is followed, without its credentials", async () => {
  const store = await webListener(({ headers }, response) =>
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(`sent ${headers.authorization}`)),
  );
  const registry = await webListener(({ url, headers }, response) => {
    const location = url === '/file' ? '/moved' : store.url;
    response.writeHead(headers.authorization ? 302 : 401, { location }).end();
  });
  expect(await readDocument(await get(`${registry.url}file`))).toBe('sent undefined');
});

test('one failure is tried again, and a loop ends', async () => {
  const statuses = [503, 200];
  const shaky = await webListener((_request, response) => response.writeHead(statuses.shift()).end('here'));
  expect(await readDocument(await get(shaky.url))).toBe('here');
  const looping = await webListener((_request, response) => response.writeHead(307, { location: '/' }).end());
  await expect(get(looping.url)).rejects.toThrow('redirects more than 10 times');
});
