import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PACKAGE_ROOT } from '../../core/config/product.js';
import { Outbound } from '../../core/net/outbound.js';
import { webListener } from '../sandbox/listeners.js';

/** The global `fetch`, or more than types from a library that makes requests. */
const OWN_CLIENT =
  /(?<![\w.'/]|async )fetch\((?!\w+\|)|^import (?!type )[^;]*'(undici|node:http[s2]?)'|import\('undici'\)/m;

test('only core/net makes HTTP clients, besides the links to the container engine, out of a sandbox and to replicas', () => {
  const sources = ['core', 'gateway', 'scanner']
    .flatMap((folder) =>
      readdirSync(join(PACKAGE_ROOT, folder), { recursive: true }).map((file) => `${folder}/${String(file)}`),
    )
    .filter((file) => /(?<!\.test)\.ts$/.test(file) && !/^core\/(net|db\/generated)\//.test(file));
  expect(
    sources.filter((file) => OWN_CLIENT.test(readFileSync(join(PACKAGE_ROOT, file), 'utf8'))).sort(),
  ).toEqual(['core/sandbox/docker/address.ts', 'core/sandbox/egress/proxy.ts', 'gateway/replicas/peers.ts']);
});

test("a stranger's address is refused before a connection is made, by name or by number", async () => {
  const { port, sockets } = await webListener();
  const outbound = new Outbound({});
  const get = async (reach, host) =>
    (await outbound.dispatcher(reach)).request({
      origin: `http://${host}:${port}`,
      path: '/',
      method: 'GET',
    });
  for (const host of ['127.0.0.1', 'localhost'])
    await expect(get('public', host)).rejects.toMatchObject({ code: 'ADDRESS_REFUSED' });
  expect(sockets).toEqual([]);
  expect((await get('configured', '127.0.0.1')).statusCode).toBe(200);
});
