import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EmbeddedPostgres } from '../../core/db/embedded.js';
import { marksIn, outcomesByMark, POLICY, witnessServer } from '../audit/harness.js';
import { startCluster } from '../support/cluster.js';
import { scratchFolder, until } from '../support/gateway.js';
import { Wire } from '../support/wire.js';

const ROUNDS = process.env.TEST_FULL === '1' ? 3 : 1;
const CALLS_THAT_SHOW_SERVICE = 5;

const folder = await scratchFolder();
const [disk, witnessFile] = [join(folder, 'disk'), join(folder, 'received')];
const hasSmallDisk = await mountSmallDisk();
let postgres;
let cluster;
let marks = 0;
let users = 0;

async function mountSmallDisk() {
  await mkdir(disk);
  try {
    execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=400m,mode=0711', 'tmpfs', disk], { stdio: 'ignore' });
    return true;
  } catch {
    return false;
  }
}

const startPostgres = async () =>
  (postgres = await EmbeddedPostgres.start(join(disk, 'postgres'), pino({ level: 'silent' })));

beforeAll(async () => {
  const { host } = (await startPostgres()).connection;
  const servers = {
    own: witnessServer({ file: witnessFile, instances: 'per-user' }),
    shared: witnessServer({ file: witnessFile }),
  };
  const databaseUrl = `postgresql://gatehouse@localhost/postgres?host=${encodeURIComponent(host)}`;
  cluster = await startCluster({ databaseUrl, config: { policy: POLICY, servers } });
});

afterAll(async () => {
  await cluster?.dispose();
  await postgres?.stop();
  if (hasSmallDisk) execFileSync('umount', ['--lazy', disk]);
  await rm(folder, { recursive: true, force: true });
});

/** A user from each replica calls both servers without pause, in a session that is opened once. */
async function startCallers(load) {
  for (const home of [0, 1]) {
    const token = await cluster.userAt(home, `user-${users++}`);
    for (const server of ['own', 'shared']) {
      const wire = new Wire(`${cluster.url}/mcp`, token);
      await wire.initialize();
      const caller = { successes: 0 };
      caller.done = (async () => {
        while (load.isOn) {
          const mark = marks++;
          const params = { name: `${server}__echo`, arguments: { mark } };
          const reply = await wire.request('tools/call', params).catch((error) => ({ text: error.message }));
          const isServed = reply.result !== undefined && !reply.result.isError;
          if (isServed) caller.successes++;
          if (isServed) load.answered.push(mark);
          else load.failures.push(reply.text);
          await sleep(isServed ? 2 : 50);
        }
      })();
      load.callers.push(caller);
    }
  }
  load.everyCallerIsServed = () => {
    const goals = load.callers.map(({ successes }) => successes + CALLS_THAT_SHOW_SERVICE);
    return until(
      () => `service. The latest failures:\n${load.failures.slice(-4).join('\n')}`,
      () => load.callers.every(({ successes }, index) => successes >= goals[index]),
    );
  };
  await load.everyCallerIsServed();
}

const someCallFails = (load, before = load.failures.length) =>
  until('a refusal', () => load.failures.length > before);

const FAULTS = {
  async 'one is killed'(load, round) {
    const victim = cluster.replicas[round % 2];
    await victim.stop('SIGKILL');
    await load.everyCallerIsServed();
    await victim.start();
  },
  async 'PostgreSQL restarts'(load) {
    await Promise.all([someCallFails(load), postgres.stop()]);
    await startPostgres();
  },
  async "one's link to the database is cut and healed"(load, round) {
    const cable = cluster.cables[round % 2];
    cable.cut();
    await until(
      'it to say so',
      async () => (await fetch(`${cluster.replicas[round % 2].url}/readyz`)).status === 503,
    );
    // The balancer goes on sending it every other request.
    await load.everyCallerIsServed();
    cable.heal();
  },
  async 'they are restarted in turn'(load) {
    for (const replica of cluster.replicas) {
      expect(await replica.stop()).toBe(0);
      await replica.start();
      await load.everyCallerIsServed();
    }
  },
  async 'the disk fills up'(load) {
    const ballast = join(disk, 'ballast');
    expect(() => writeFileSync(ballast, Buffer.alloc(400 << 20))).toThrow('ENOSPC');
    await someCallFails(load);
    await sleep(1000);
    rmSync(ballast);
  },
};

const received = () => marksIn(witnessFile);

test.for(Object.keys(FAULTS))(
  'two replicas under load: when %s, no call runs unrecorded or twice, service returns and the log verifies',
  { timeout: 120_000 * ROUNDS },
  async (fault, { skip }) => {
    skip(fault.includes('disk') && !hasSmallDisk, 'mounting a small disk needs root');
    const firstMark = marks;
    const answered = [];
    for (let round = 0; round < ROUNDS; round++) {
      const load = { answered: [], failures: [], isOn: true, callers: [] };
      try {
        await startCallers(load);
        await FAULTS[fault](load, round);
        await load.everyCallerIsServed();
      } finally {
        load.isOn = false;
        await Promise.all(load.callers.map(({ done }) => done));
      }
      answered.push(...load.answered);
      for (const { url } of cluster.replicas)
        await until('readiness', async () => (await fetch(`${url}/readyz`)).ok);
    }

    const outcomes = await outcomesByMark(cluster.replicas[0]);
    const ran = received().filter((mark) => mark >= firstMark);
    expect(ran.length).toBeGreaterThanOrEqual(answered.length);
    expect(new Set(ran).size).toBe(ran.length);
    expect(ran.filter((mark) => !outcomes.has(mark))).toEqual([]);
    expect(answered.filter((mark) => outcomes.get(mark) !== 'ok')).toEqual([]);
    for (const replica of cluster.replicas)
      expect((await replica.api('POST', '/audit/verify', {})).damage).toBeNull();
  },
);
