import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { connect } from '../support/clients.js';
import { scratchFolder, startGateway, until } from '../support/gateway.js';
import { descendantsOf } from '../support/processes.js';
import { marksIn, outcomesByMark, POLICY, witnessServer } from './harness.js';

const ROUNDS = process.env.TEST_FULL === '1' ? 20 : 1;
const CALLERS = 8;

const folder = await scratchFolder();
const witnessFile = join(folder, 'received');
let gateway;
let token;
let marks = 0;

beforeAll(async () => {
  const config = { policy: POLICY, servers: { tools: witnessServer({ file: witnessFile }) } };
  gateway = await startGateway({ folder, config, embedded: true });
  token = await gateway.token('buyer');
});
afterAll(() => gateway?.dispose());

const received = () => marksIn(witnessFile);

/** Kills the server in this test's own data folder, and each process of that server. */
function killPostgres() {
  const server = Number.parseInt(readFileSync(join(gateway.data, 'postgres/postmaster.pid'), 'utf8'));
  process.kill(server, 'SIGSTOP');
  for (const { pid } of [...descendantsOf(server), { pid: server }]) process.kill(pid, 'SIGKILL');
}

const CRASHES = {
  async 'the gateway'() {
    await gateway.stop('SIGKILL');
    return () => gateway.start();
  },
  async PostgreSQL() {
    killPostgres();
    // Calls go on arriving while there is no database.
    await sleep(300);
    return () => until('the database', async () => (await fetch(`${gateway.url}/readyz`)).ok);
  },
};

/** Returns the marks of the calls that were answered. */
async function crashUnderLoad(crash, afterMs) {
  const client = await connect(`${gateway.url}/mcp`, { token });
  const answered = [];
  const load = { isOn: true };
  const callers = Array.from({ length: CALLERS }, async () => {
    while (load.isOn) {
      const mark = marks++;
      const result = await client.call('tools__echo', { mark }).catch(() => sleep(20));
      if (result && !result.isError) answered.push(mark);
    }
  });
  await until('calls to flow', () => answered.length > 20);
  await sleep(afterMs);
  const recover = await crash();
  load.isOn = false;
  await client.close();
  await Promise.all(callers);
  await recover();
  return answered;
}

test.skipIf(process.platform !== 'linux').each(Object.keys(CRASHES))(
  'after kill -9 of %s under load, every call that the server received has a record, and the log verifies',
  async (victim) => {
    const answered = [];
    const checkpoints = [];
    for (let round = 0; round < ROUNDS; round++) {
      // Spreads the kills over the cycle of sealing.
      answered.push(...(await crashUnderLoad(CRASHES[victim], 500 + ((round * 137) % 600))));
      const result = await gateway.api('POST', '/audit/verify', { checkpoints });
      expect(result.damage).toBeNull();
      checkpoints.push(result.checkpoint);
    }

    const outcomes = await outcomesByMark(gateway);
    expect(received().length).toBeGreaterThan(20 * ROUNDS);
    expect(received().filter((mark) => !outcomes.has(mark))).toEqual([]);
    expect(answered.filter((mark) => outcomes.get(mark) !== 'ok')).toEqual([]);

    const [bundle, kept] = [join(folder, 'bundle'), join(folder, 'checkpoints')];
    writeFileSync(kept, checkpoints.join(''));
    await gateway.cli(['audit', 'export', '--out', bundle]);
    expect((await gateway.cli(['audit', 'verify', '--bundle', bundle, '--checkpoint', kept])).code).toBe(0);
  },
  120_000 * ROUNDS,
);
