import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, rename, writeFile } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { gatehouse, gatewayForTest } from '../support/gateway.js';

const newFolder = () => mkdtemp(join(process.env.TEST_SCRATCH, 'start-'));

async function listener() {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close());
  return `127.0.0.1:${server.address().port}`;
}

const oneSentence = (code, pattern) => ({
  code,
  stdout: '',
  stderr: expect.stringMatching(new RegExp(`^[^\\n]*${pattern}[^\\n]*\\n$`)),
});

test.each([
  [
    'servers:\n  files:\n    npm: x\n    mount: []\n',
    'gatehouse.yaml:4:5: servers.files.mount: unknown key "mount". Did you mean "mounts"\\?',
  ],
  [
    'policy:\n  rules:\n    - id: a\n      effect: deny\n      when: args.n >\n',
    'gatehouse.yaml:5:7: policy.rules\\[0\\].when: ',
  ],
  ['listen: 0.0.0.0:0\n', 'insecureHttp'],
])('a wrong config is refused before anything is made: %j', async (text, pattern) => {
  const cwd = await newFolder();
  await writeFile(join(cwd, 'gatehouse.yaml'), text);
  expect(await gatehouse(['serve', '--config', 'gatehouse.yaml', '--data', 'data'], { cwd })).toEqual(
    oneSentence(2, pattern),
  );
  expect(existsSync(join(cwd, 'data'))).toBe(false);
});

test('a config that mounts the data folder is refused with its line', async () => {
  const cwd = await newFolder();
  await writeFile(
    join(cwd, 'gatehouse.yaml'),
    'servers:\n  greedy:\n    command: node\n    mounts: [{ from: ., to: /all }]\n',
  );
  const args = ['serve', '--config', 'gatehouse.yaml', '--data', 'data', '--listen', '127.0.0.1:0'];
  expect(await gatehouse(args, { cwd })).toEqual(oneSentence(2, 'gatehouse.yaml:4:5: .*data folder'));
});

test('a taken port gets one sentence', async () => {
  const address = await listener();
  expect(await gatehouse(['serve', '--data', await newFolder(), '--listen', address])).toEqual(
    oneSentence(1, `${address}: that port is already in use`),
  );
});

test('an unreachable database gets one sentence, without its password', async () => {
  const address = await listener();
  const env = { DATABASE_URL: `postgresql://user:planted-password@${address}/db` };
  const run = await gatehouse(['serve', '--data', await newFolder(), '--listen', '127.0.0.1:0'], { env });
  expect(run).toEqual(oneSentence(1, `Cannot reach the PostgreSQL database at ${address}`));
  expect(run.stderr).not.toContain('planted-password');
});

test('a second gateway on the same data folder, a wrong key and a lost key each get one sentence', async () => {
  const gateway = await gatewayForTest();
  const serve = (env) =>
    gatehouse(['serve', '--data', gateway.data, '--listen', '127.0.0.1:0'], {
      env: { DATABASE_URL: gateway.databaseUrl, ...env },
    });
  expect(await serve()).toEqual(oneSentence(1, `Another gateway \\(process ${gateway.pid}\\)`));
  expect((await gateway.cli(['server', 'list'])).code).toBe(0);

  await gateway.stop();
  expect(await gateway.cli(['server', 'list'])).toEqual(oneSentence(1, 'No gateway is running'));
  for (const name of ['GATEHOUSE_MASTER_KEY', 'GATEHOUSE_SIGNING_KEY']) {
    expect(await serve({ [name]: randomBytes(32).toString('base64') })).toEqual(
      oneSentence(1, `${name} is not the`),
    );
  }
  await rename(join(gateway.data, 'master.key'), join(gateway.data, 'moved.key'));
  expect(await serve()).toEqual(oneSentence(1, 'master.key is missing'));
  expect(existsSync(join(gateway.data, 'master.key'))).toBe(false);
});

test("a data folder that cannot be read is taken for another user's", async () => {
  const data = await newFolder();
  await mkdir(join(data, 'gateway.lock'), { recursive: true });
  expect(await gatehouse(['server', 'list', '--data', data])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^Cannot read .*Run this as the gateway's own user/),
  });
});

test('wrong usage exits with 2', async () => {
  expect(await gatehouse(['serv'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean'),
  });
  expect((await gatehouse(['token', 'create'])).code).toBe(2);
});
