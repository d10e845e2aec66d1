import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { row, whenFinished } from '../support/catalog.js';
import { query } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { cleanEnv, gatehouse, gatewayForTest, ROOT } from '../support/gateway.js';

const MAIN = join(ROOT, 'dist/cli/main.js');

test('a gateway alone leaves scans and imports to a scanner alone, and shows what that finds', async () => {
  const remote = await new Fixture().listen();
  onTestFinished(remote.close);
  const gateway = await gatewayForTest({
    config: { servers: { wiki: { url: remote.url, headers: { 'X-Key': '${env:WIKI_KEY}' } } } },
    env: { WIKI_KEY: 'known only to the gateway' },
    command: ['sh', '-c', 'exec "$@" --only gateway', 'sh', process.execPath, MAIN],
  });
  const listed = row('com.example/wiki', {
    packages: [],
    remotes: [{ type: 'streamable-http', url: remote.url }],
    official: { status: 'deprecated' },
  });
  const { id } = await gateway.api('POST', '/catalog/uploads');
  const page = { source: 'official-registry', format: 'registry', origin: 'test', rows: [listed] };
  await gateway.api('POST', `/catalog/uploads/${id}/pages`, {
    ...page,
    observedAt: new Date().toISOString(),
  });
  await gateway.api('POST', `/catalog/uploads/${id}/import`);

  const data = join(gateway.folder, 'scanner');
  const urlFile = join(gateway.folder, 'database-url');
  await writeFile(urlFile, `${gateway.databaseUrl}\n`);
  const health = async () => (await gatehouse(['health', '--data', data])).code;
  expect(await health()).toBe(1);
  const scanOf = (name) => gateway.api('GET', `/servers/${name}/scan`);
  await expect(scanOf('wiki')).rejects.toThrow('has not been scanned yet');
  expect((await gateway.api('GET', `/catalog/runs/${id}`)).finishedAt).toBeNull();

  const args = ['serve', '--only', 'scanner', '--data', data, '--config', gateway.configFile];
  const scanner = spawn(process.execPath, [MAIN, ...args], {
    env: cleanEnv({ DATABASE_URL_FILE: urlFile, GATEHOUSE_LOG_LEVEL: 'warn' }),
    stdio: 'inherit',
  });
  const ended = once(scanner, 'close');
  onTestFinished(() => scanner.kill() && ended);
  await expect.poll(() => scanOf('wiki')).toHaveProperty('scannedAt');
  expect(await whenFinished(gateway, { id })).toMatchObject({ state: 'done' });
  // Opening an entry spares the wait for the gateway's next look at the catalog.
  const entry = await gateway.api('GET', `/catalog/entries/${encodeURIComponent('com.example/wiki')}`);
  await expect
    .poll(() => gateway.api('GET', '/alerts'))
    .toMatchObject([{ server: 'wiki', kind: 'server-deprecated' }]);
  await expect
    .poll(() => query(gateway.databaseUrl, `SELECT value FROM catalog_memos WHERE key = 'installed'`))
    .toEqual([{ value: JSON.stringify([entry.id]) }]);

  await gateway.api('POST', '/servers', { name: 'later', entry: { url: remote.url } });
  await expect.poll(() => scanOf('later')).toHaveProperty('scannedAt');

  scanner.kill('SIGHUP');
  expect(await health()).toBe(0);
  expect((await gatehouse(['server', 'list', '--data', data])).stderr).toContain('This is a scanner');
  expect(existsSync(join(data, 'master.key'))).toBe(false);
  scanner.kill();
  expect(await ended).toEqual([0, null]);
});

test('neither runs alone on the embedded database', async () => {
  const data = join(process.env.TEST_SCRATCH, 'never-made');
  expect(await gatehouse(['serve', '--only', 'scanner', '--data', data])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--only needs DATABASE_URL'),
  });
});
