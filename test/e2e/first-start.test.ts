import { chmod, readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { gatewayForTest, scratchFolder } from '../support/gateway.js';
import { namespacesAvailable } from '../support/namespaces.js';

test.skipIf(!namespacesAvailable)(
  'a first start makes keys, an admin and a starter server, and keeps its credentials out of the output',
  async () => {
    // As private as a home folder, which root's PostgreSQL and servers must get through as well.
    const folder = await scratchFolder();
    await chmod(folder, 0o700);
    const gateway = await gatewayForTest({ config: { servers: undefined }, embedded: true, folder });
    const file = join(gateway.data, 'first-start.txt');
    expect(gateway.run.stdout).toContain(`${gateway.url}/mcp`);
    expect(gateway.run.stdout).toContain(file);
    expect(gateway.run.stdout).toMatch(/gatehouse import\s+gatehouse connect CLIENT --write/);
    expect(gateway.run.stdout + gateway.run.stderr).not.toContain('gth_');
    for (const name of ['first-start.txt', 'master.key', 'signing.key', 'local-access.json']) {
      expect((await stat(join(gateway.data, name))).mode & 0o777).toBe(0o600);
    }
    for (const line of gateway.run.stderr.trim().split('\n')) expect(JSON.parse(line)).toHaveProperty('msg');

    const text = await readFile(file, 'utf8');
    const { url, headers } = JSON.parse(/^\{.*^\}/ms.exec(text)[0]).mcpServers.gatehouse;
    expect(url).toBe(`${gateway.url}/mcp`);
    const token = headers.Authorization.replace('Bearer ', '');
    const client = await gateway.connect('me', { token });
    expect(textOf(await client.call('files__read_text_file', { path: '/workspace/hello.txt' }))).toContain(
      'Hello',
    );
    expect(await gateway.api('GET', '/tokens')).toMatchObject([{ user: 'me', kind: 'mcp', roles: [] }]);

    const body = JSON.stringify({ code: /code=(\S+)/.exec(text)[1] });
    const signIn = () =>
      fetch(`${gateway.url}/api/v1/session`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body,
      });
    expect(await (await signIn()).json()).toEqual({
      id: expect.any(String),
      name: 'admin',
      roles: ['admin'],
      groups: [],
      password: 'unset',
    });
    expect((await signIn()).status).toBe(401);

    await gateway.stop();
    await gateway.start();
    expect(gateway.run.stdout).not.toContain(file);
    expect((await (await gateway.connect('me', { token })).listTools()).tools).not.toEqual([]);
  },
  300_000,
);

test('with no sandbox to be had, a local server does not start and the message gives the remedy', async () => {
  const env = { DOCKER_HOST: `unix://${process.env.TEST_SCRATCH}/no-engine.sock` };
  const gateway = await gatewayForTest({
    config: { sandbox: { driver: 'docker' }, servers: { local: { command: 'node' } } },
    env,
  });
  expect(await gateway.server('local')).toMatchObject({
    state: 'failed',
    sandbox: null,
    error: expect.stringMatching(/Docker.*DOCKER_HOST/s),
  });
  expect((await gateway.cli(['doctor', '--config', gateway.configFile])).code).toBe(1);
});
