// How soon a change on one replica holds on another, and what forwarding costs.
import { setTimeout as sleep } from 'node:timers/promises';
import { startCluster } from '../support/cluster.js';
import { startDatabaseServer } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL } from '../support/gateway.js';
import { Wire } from '../support/wire.js';
import { median, report, timed, withScratch } from './measure.js';

const ROUNDS = 11;
const LIMIT = 500;

const isServed = async (wire, name = 'it__echo') => {
  const { result } = await wire.modern('tools/call', { name, arguments: {} });
  return result !== undefined && !result.isError;
};

async function until(check) {
  for (const deadline = performance.now() + 10_000; !(await check()); await sleep(2))
    if (performance.now() > deadline) throw new Error('A change never arrived');
}

async function measure(cluster, fixture) {
  const [first, second] = cluster.replicas;
  const setPolicy = (...rules) =>
    first.api('PUT', '/policy', { text: JSON.stringify({ rules: [...ALLOW_ALL.rules, ...rules] }) });
  const wireAt = async (home, name) =>
    new Wire(`${cluster.replicas[home].url}/mcp`, await cluster.userAt(home, name));
  const far = await wireAt(1, 'far');
  const lags = { policy: [], revocation: [], pin: [], approval: [] };

  for (let round = 0; round < ROUNDS; round++) {
    await setPolicy();
    await until(() => isServed(far));
    await setPolicy({ id: 'none', effect: 'deny' });
    lags.policy.push(await timed(() => until(async () => !(await isServed(far)))));

    await setPolicy({ id: 'wipes', effect: 'confirm', tools: ['wipe'] });
    const { id, token } = await first.api('POST', '/tokens', { user: 'far' });
    const revoked = new Wire(far.url, token);
    await until(() => isServed(revoked));
    await first.api('DELETE', `/tokens/${id}`);
    // A call that is under way when the revocation arrives is cut off.
    lags.revocation.push(await timed(() => until(async () => !(await isServed(revoked).catch(() => false)))));

    const firstOf = async (path) => {
      let found;
      await until(async () => ([found] = await first.api('GET', path)).length > 0);
      return found.id;
    };
    fixture.script({ tools: [{ name: `new_${round}`, inputSchema: { type: 'object' } }] });
    await isServed(far, 'it__announce');
    await first.api('POST', `/alerts/${await firstOf('/alerts')}/accept`);
    lags.pin.push(
      await timed(() => until(async () => (await far.modern('tools/list')).text.includes(`new_${round}`))),
    );

    const client = await second.connect('far', { elicit: () => new Promise(() => {}) });
    const headers = { authorization: `Bearer ${await first.token('far', { kind: 'api' })}` };
    const waiting = client.call('it__wipe', { round });
    await fetch(`${first.url}/api/v1/approvals/${await firstOf('/approvals')}/grant`, {
      method: 'POST',
      headers,
    });
    lags.approval.push(await timed(() => waiting));
  }
  for (const [change, times] of Object.entries(lags))
    report(`The longest wait on the other replica, ${change}`, Math.max(...times), ' ms', 1000);

  const times = { home: [], away: [] };
  const away = new Wire(`${first.url}/mcp`, far.token);
  for (let call = 0; call < 500; call++)
    for (const [name, wire] of Object.entries({ home: far, away }))
      times[name].push(await timed(() => isServed(wire)));
  report('A forwarded call, against one at home', median(times.away) / median(times.home), ' times');

  await setPolicy({ id: 'all', effect: 'limit', calls: LIMIT, seconds: 3600, per: ['server'] });
  await second.api('GET', '/policy');
  const wires = [await wireAt(0, 'near'), far];
  let served = 0;
  await Promise.all(
    Array.from({ length: 8 }, async (_, index) => {
      while (await isServed(wires[index % 2])) served++;
    }),
  );
  report(`Calls let through by a limit of ${LIMIT} over both replicas, at full speed`, served, '');
}

await withScratch(async () => {
  const postgres = await startDatabaseServer();
  process.env.TEST_DATABASE_HOST = postgres.host;
  const fixture = new Fixture();
  const cluster = await startCluster({ config: { servers: { it: fixture.entry() } } });
  await measure(cluster, fixture).finally(() => cluster.dispose().then(() => postgres.stop()));
});
