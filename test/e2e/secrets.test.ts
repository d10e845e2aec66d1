import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { dumpTables } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, gatewayForTest } from '../support/gateway.js';
import { descendantsOf } from '../support/processes.js';

const SECRET = 'planted-secret-value';

const envOf = async (gateway, server) =>
  JSON.parse(textOf(await (await gateway.connect('user')).call(`${server}__whoami`))).env;

test.skipIf(process.platform !== 'linux')(
  'a secret reaches its own server, and appears nowhere else',
  async () => {
    const remote = await new Fixture().listen();
    onTestFinished(remote.close);
    const servers = {
      holder: new Fixture().entry({ env: { KEY: '${secret:api-key}', PORT: 8080 } }),
      other: new Fixture().entry(),
      remote: { url: remote.url, headers: { Authorization: 'Bearer ${secret:api-key}' } },
    };
    const gateway = await gatewayForTest({
      config: { servers, policy: ALLOW_ALL },
      env: { ONLY_THE_GATEWAY: 'yes', GATEHOUSE_LOG_LEVEL: 'debug' },
    });
    expect((await gateway.server('holder')).error).toContain('gatehouse secret set api-key');

    const outputs = [await gateway.cli(['secret', 'set', 'api-key'], { input: `\uFEFF${SECRET}\r\n` })];
    expect(await envOf(gateway, 'holder')).toMatchObject({ KEY: SECRET, PORT: '8080' });
    expect(
      Object.keys(await envOf(gateway, 'other')).filter((name) => /KEY|GATE|DATABASE/.test(name)),
    ).toEqual([]);
    const client = await gateway.connect('user');
    await client.call('remote__echo');
    expect(new Set(remote.requests.map(({ headers }) => headers.authorization))).toEqual(
      new Set([`Bearer ${SECRET}`]),
    );

    await client.call('holder__say', { stderr: `my key is ${SECRET}` });
    await expect
      .poll(async () => (await gateway.cli(['server', 'logs', 'holder'])).stdout)
      .toContain('my key is [redacted]');
    for (const command of ['secret list', 'server list', 'audit search'])
      outputs.push(await gateway.cli([...command.split(' '), '--json']));
    const everywhere = [
      outputs,
      descendantsOf(gateway.pid),
      gateway.run.stdout,
      gateway.run.stderr,
      await dumpTables(gateway.databaseUrl),
    ];
    expect(JSON.stringify(everywhere)).not.toContain(SECRET);

    await gateway.cli(['secret', 'remove', 'api-key']);
    expect(await gateway.server('holder')).toMatchObject({ state: 'failed', instances: 0 });
  },
);

test('the master key can be rotated, in the data folder and by environment, and the old one then opens nothing', async () => {
  const servers = { holder: new Fixture().entry({ env: { KEY: '${secret:api-key}' } }) };
  const gateway = await gatewayForTest({ config: { servers, policy: ALLOW_ALL } });
  const keyOf = async (name) => (await readFile(join(gateway.data, name), 'utf8')).trim();
  await gateway.cli(['secret', 'set', 'api-key'], { input: SECRET });
  const [first, signing] = [await keyOf('master.key'), await keyOf('signing.key')];

  expect((await gateway.cli(['secret', 'rotate-key'])).code).toBe(0);
  await gateway.stop();
  await expect(gateway.start({ env: { GATEHOUSE_MASTER_KEY: first } })).rejects.toThrow(
    'is not the master key',
  );

  const third = randomBytes(32).toString('base64');
  await gateway.start({
    env: { GATEHOUSE_MASTER_KEY: third, GATEHOUSE_PREVIOUS_MASTER_KEY: await keyOf('master.key') },
  });
  await gateway.stop();
  await gateway.start({ env: { GATEHOUSE_MASTER_KEY: third } });
  expect((await envOf(gateway, 'holder')).KEY).toBe(SECRET);
  expect(await keyOf('signing.key')).toBe(signing);
});

test('rotations that race leave the key that opens the database', async () => {
  const gateway = await gatewayForTest();
  await gateway.api('PUT', '/secrets/api-key', { value: SECRET });
  const rotations = await Promise.allSettled(
    Array.from({ length: 8 }, () => gateway.api('POST', '/master-key/rotate')),
  );
  await gateway.stop();
  await gateway.start();
  expect(await gateway.api('GET', '/secrets')).toMatchObject([{ name: 'api-key' }]);
  expect(rotations.filter(({ status }) => status === 'rejected')).toEqual([]);
});
