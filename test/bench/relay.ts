// What one large result and thousands of abandoned sessions cost everybody else.
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway, until } from '../support/gateway.js';
import { openSession, Wire } from '../support/wire.js';
import { median, memoryOf, report, timed, withScratch } from './measure.js';

const MB = 1_000_000;
const ROUNDS = 5;
const SESSIONS = 5000;
const IDLE_SECONDS = 5;

/** Counts the answer's bytes and no more, so that this process's own parsing is not what is measured. */
function download({ url, token, headers }, name, args, leastBytes) {
  return new Promise((resolve, reject) => {
    const options = {
      method: 'POST',
      headers: { ...headers, authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    };
    const sent = request(url, options, (response) => {
      let bytes = 0;
      response.on('data', (chunk) => (bytes += chunk.length));
      response.on('end', () =>
        bytes >= leastBytes ? resolve() : reject(new Error(`Only ${bytes} bytes came`)),
      );
    });
    sent
      .on('error', reject)
      .end(
        JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: args } }),
      );
  });
}

async function longestWaitDuring(bystander, work) {
  let [longest, running] = [0, true];
  const finished = work().finally(() => (running = false));
  while (running) longest = Math.max(longest, await timed(() => download(bystander, 'it__echo', {}, 50)));
  await finished;
  return longest;
}

async function largeResults(gateway) {
  const [heavy, bystander] = [await openSession(gateway, 'heavy'), await openSession(gateway, 'bystander')];
  await Promise.all([heavy.call('it__echo'), bystander.call('it__echo')]);
  for (const [shape, fetchResult] of Object.entries({
    text: (size) => download(heavy, 'it__big', { bytes: size }, size),
    'small objects': (size) => download(heavy, 'it__rows', { count: size / 32 }, size * 0.9),
  })) {
    const [small, large, waits] = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      small.push(await timed(() => fetchResult(2 * MB)));
      large.push(await timed(() => fetchResult(20 * MB)));
      waits.push(await longestWaitDuring(bystander, () => fetchResult(20 * MB)));
    }
    report(`20 MB of ${shape}`, median(large), ' ms');
    report('  against 2 MB', median(large) / median(small), ' times', 11);
    report("  another client's longest wait", median(waits), ' ms', 250);
  }
}

/** Every session calls a tool, and every hundredth starts a process of its own. */
async function abandonSessions(gateway, fixture, token) {
  let opened = 0;
  const open = async () => {
    while (opened < SESSIONS) {
      const server = opened++ % 100 === 0 ? 'own' : 'it';
      const wire = new Wire(`${gateway.url}/mcp`, token);
      await wire.initialize();
      if ((await wire.call(`${server}__echo`)).result?.isError !== undefined)
        throw new Error('A call failed');
    }
  };
  await Promise.all(Array.from({ length: 8 }, open));
  const peak = memoryOf(gateway.pid);
  await until('the processes to end', () => fixture.livePids().length === 0);
  await sleep(60_000);
  return { peak, after: memoryOf(gateway.pid) };
}

await withScratch(async () => {
  const fixture = new Fixture();
  const servers = {
    it: fixture.entry({ timeouts: { idleSeconds: IDLE_SECONDS } }),
    own: fixture.entry({ instances: 'per-session' }),
  };
  const config = { servers, policy: ALLOW_ALL, limits: { sessionIdleSeconds: IDLE_SECONDS } };
  const gateway = await startGateway({ config, embedded: true });
  try {
    const before = memoryOf(gateway.pid);
    const { peak, after } = await abandonSessions(gateway, fixture, await gateway.token('careless'));
    report(`Processes left by ${SESSIONS} abandoned sessions`, fixture.livePids().length, '', 0);
    report('  memory at its peak, against before', peak / before, ' times');
    report('  memory a minute later, against before', after / before, ' times', 1.25);
    await largeResults(gateway);
  } finally {
    await gateway.dispose();
  }
});
