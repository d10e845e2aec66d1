import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textOf } from '../support/clients.js';
import { query } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, gatewayForTest } from '../support/gateway.js';

/** Makes every write to every table fail, whatever the tables are called. */
async function setWritesFail(url, fail) {
  await query(
    url,
    `CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE ''disk on fire''; END'`,
  );
  for (const { tablename } of await query(
    url,
    `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`,
  )) {
    const create = `CREATE TRIGGER refuse BEFORE INSERT OR UPDATE ON "${tablename}" EXECUTE FUNCTION refuse()`;
    await query(url, fail ? create : `DROP TRIGGER refuse ON "${tablename}"`);
  }
}

async function setUp(options) {
  const fixture = new Fixture();
  const gateway = await gatewayForTest({
    config: { servers: { it: fixture.entry() }, policy: ALLOW_ALL },
    ...options,
  });
  const client = await gateway.connect('user', { path: '/servers/it/mcp' });
  await client.call('echo');
  return { fixture, gateway, client };
}

test('while the audit write fails, the server receives nothing and no admin change is made', async () => {
  const { fixture, gateway, client } = await setUp();
  await setWritesFail(gateway.databaseUrl, true);
  const before = fixture.received().length;

  expect(textOf(await client.call('wipe'))).toContain(
    'cannot write its audit record. The request was not sent.',
  );
  await expect(client.getPrompt({ name: 'greet' })).rejects.toThrow('was not sent');
  await expect(client.readResource({ uri: 'note://shared' })).rejects.toThrow('was not sent');
  await expect(client.subscribeResource({ uri: 'note://shared' })).rejects.toThrow('was not sent');
  await expect(gateway.token('newcomer')).rejects.toThrow('Nothing was changed');
  expect(fixture.received()).toHaveLength(before);

  await setWritesFail(gateway.databaseUrl, false);
  expect(textOf(await client.call('wipe'))).toContain('wiped');
});

test('a result whose outcome cannot be recorded is withheld, and the call reads as unknown', async () => {
  const { fixture, gateway, client } = await setUp();
  const call = client.call('work', { steps: 1, everyMs: 5000, label: 'the result' });
  await expect.poll(() => fixture.callsTo('work')).toHaveLength(1);
  await setWritesFail(gateway.databaseUrl, true);
  expect(textOf(await call)).toMatch(/cannot write its audit record.*may have run/);
  await setWritesFail(gateway.databaseUrl, false);
  expect(await gateway.calls({ tool: 'work' })).toMatchObject([{ decision: 'allowed', outcome: 'unknown' }]);
});

test('when the embedded PostgreSQL is killed, calls are refused until it is back, and each that ran has a record', async () => {
  const { fixture, gateway, client } = await setUp({ embedded: true });
  process.kill(
    Number.parseInt(await readFile(join(gateway.data, 'postgres/postmaster.pid'), 'utf8')),
    'SIGQUIT',
  );
  await expect.poll(async () => (await fetch(`${gateway.url}/readyz`)).status, { interval: 20 }).toBe(503);
  await expect.poll(async () => textOf(await client.call('wipe'))).toContain('wiped');
  expect(await gateway.calls({ tool: 'wipe', decision: 'allowed' })).toHaveLength(
    fixture.callsTo('wipe').length,
  );
});
