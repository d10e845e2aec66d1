import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';
import { doMainJob } from '../e2e/main-job.js';
import { connect, textOf } from '../support/clients.js';
import { nodeRunnerImage } from '../support/docker.js';
import { cleanEnv, ROOT, scratchFolder, until, withTestDefaults } from '../support/gateway.js';

const SLOW = 900_000;
const ORDINARY_USER = 65_534;

const run = (command, args, cwd) =>
  promisify(execFile)(command, args, { cwd, env: cleanEnv(), maxBuffer: 64 << 20 });

async function newFolder() {
  const folder = await scratchFolder();
  onTestFinished(() => rm(folder, { recursive: true, force: true }), 120_000);
  return folder;
}

/** What is committed, away from the checkout, whose own build must not be disturbed. */
async function clone(folder) {
  await run('git', ['clone', '--quiet', ROOT, 'clone'], folder);
  return join(folder, 'clone');
}

async function packed(folder) {
  const checkout = await clone(folder);
  await run('npm', ['ci', '--ignore-scripts'], checkout);
  const [{ filename }] = JSON.parse(
    (await run('npm', ['pack', '--json', '--silent', '--pack-destination', folder], checkout)).stdout,
  );
  await rm(checkout, { recursive: true });
  return `./${filename}`;
}

test.each([
  ['npm pack', packed],
  ['a git URL', async () => `git+file://${ROOT}`],
])(
  'installed from %s, it does the main job',
  async (_source, prepare) => {
    const folder = await newFolder();
    await writeFile(join(folder, 'package.json'), '{}');
    await run('npm', ['install', await prepare(folder)], folder);
    const command = [join(folder, 'node_modules/.bin/gatehouse')];
    const gateway = await doMainJob({
      command,
      cwd: folder,
      sandbox: { images: { node: await nodeRunnerImage() } },
      expected: { sandbox: 'docker' },
    });
    expect(await (await fetch(`${gateway.url}/admin`)).text()).toContain('<title>Gatehouse');
  },
  SLOW,
);

test(
  'in a fresh clone, npm start alone gets an ordinary user a working starter server',
  async () => {
    const home = await newFolder();
    const cwd = await clone(home);
    await writeFile(
      join(home, 'offline.yaml'),
      stringify(withTestDefaults({ listen: '127.0.0.1:0', servers: undefined })),
    );
    const user = process.getuid() === 0 ? { uid: ORDINARY_USER, gid: ORDINARY_USER } : {};
    if (user.uid) await run('chown', ['-R', `${user.uid}:${user.gid}`, home]);

    const { PATH, NODE_EXTRA_CA_CERTS, npm_config_registry } = process.env;
    const env = { PATH, NODE_EXTRA_CA_CERTS, npm_config_registry, HOME: home };
    const npm = spawn('npm', ['start', '--', '--config', '../offline.yaml'], { cwd, env, ...user });
    const ended = once(npm, 'close');
    onTestFinished(() => npm.kill() && ended);
    let output = '';
    for (const stream of [npm.stdout, npm.stderr]) stream.on('data', (text) => (output += text));
    await until(
      () => output,
      () => output.includes('first-start.txt') || npm.exitCode !== null,
      SLOW - 60_000,
    );
    expect(output).toContain('The starter server files is ready');

    const text = await readFile(join(home, '.local/share/gatehouse/first-start.txt'), 'utf8');
    const client = await connect(/"url": "(.*)"/.exec(text)[1], { token: /gth_mcp_[\w-]+/.exec(text)[0] });
    expect(textOf(await client.call('files__read_text_file', { path: '/workspace/hello.txt' }))).toContain(
      'Hello',
    );
    await client.close();
  },
  SLOW,
);
