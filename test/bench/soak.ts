// Steady use beside 2,000 open sessions, on Linux. `npm run bench soak [MINUTES]`
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { get } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, startGateway } from '../support/gateway.js';
import { Wire } from '../support/wire.js';
import { median, memoryOf, report, withScratch } from './measure.js';

const MINUTES = Number(process.argv[2] ?? 10);
const [USERS, SESSIONS, CALLERS, SAMPLES] = [20, 2000, 8, 100];
const POLICY = {
  rules: [
    ...ALLOW_ALL.rules,
    { id: 'no-wipes', effect: 'deny', tools: ['wipe'] },
    { id: 'rate', effect: 'limit', calls: 100_000, seconds: 1 },
  ],
};

const headersOf = ({ headers, token }) => ({
  ...headers,
  authorization: `Bearer ${token}`,
  accept: 'text/event-stream',
});

async function openWithStream(gateway, token) {
  const wire = new Wire(`${gateway.url}/mcp`, token);
  await wire.initialize();
  const [stream] = await once(get(wire.url, { headers: headersOf(wire), agent: false }), 'response');
  if (stream.statusCode !== 200) throw new Error(`A stream was answered with ${stream.statusCode}`);
  return Object.assign(wire, { stream: stream.on('error', () => {}).resume() });
}

/** A short visit that touches most kinds of state: a session, a stream, calls of both eras, a refusal and a list. */
async function visit(gateway, token, number) {
  const wire = await openWithStream(gateway, token);
  const replies = [
    await wire.request('tools/list'),
    await new Wire(wire.url, token).modern('tools/call', { name: 'it__echo' }),
  ];
  for (let call = 0; call < 10; call++)
    replies.push(await wire.call('it__echo', { text: `${number} `.repeat(call * 50) }));
  replies.push(await wire.call('it__work', { steps: 2, everyMs: 1 }));
  if (number % 200 === 0) replies.push(await wire.call('own__echo'));
  const wrong = replies.find(({ result }) => !result || result.isError);
  if (wrong || !(await wire.call('it__wipe')).result.isError)
    throw new Error(`A wrong answer: ${wrong?.text}`);
  // Half say goodbye, and half are left to expire.
  if (number % 2 === 0) await fetch(wire.url, { method: 'DELETE', headers: headersOf(wire) });
  wire.stream.destroy();
  return replies.length;
}

await withScratch(async () => {
  const servers = {
    it: new Fixture().entry({ instances: 'shared' }),
    own: new Fixture().entry({ instances: 'per-session' }),
  };
  const config = { servers, policy: POLICY, limits: { sessionIdleSeconds: 10 } };
  const gateway = await startGateway({ config, embedded: true });
  const standing = [];
  try {
    const tokens = await Promise.all(
      Array.from({ length: USERS }, (_, index) => gateway.token(`user-${index}`)),
    );
    for (let index = 0; index < SESSIONS; index++)
      standing.push(await openWithStream(gateway, tokens[index % USERS]));
    report(`Memory with ${SESSIONS} open sessions`, memoryOf(gateway.pid), ' MB', 500);

    const samples = [];
    let [visits, requests] = [0, 0];
    const callers = Array.from({ length: CALLERS }, async () => {
      while (samples.length < SAMPLES) {
        const made = await visit(gateway, tokens[visits % USERS], visits++);
        requests += made;
        await sleep(200);
      }
    });
    const sample = async () => {
      while (samples.length < SAMPLES) {
        await sleep((MINUTES * 60_000) / SAMPLES);
        samples.push({
          memory: memoryOf(gateway.pid),
          handles: readdirSync(`/proc/${gateway.pid}/fd`).length,
        });
      }
    };
    await Promise.all([sample(), ...callers]);

    // The first fifth is warm-up.
    const growth = (key) =>
      median(samples.slice(80).map((each) => each[key])) /
      median(samples.slice(20, 40).map((each) => each[key]));
    console.log(`${MINUTES} minutes: ${visits} more sessions, ${requests} requests`);
    report('Memory in the last fifth, against the second', growth('memory'), ' times', 1.1);
    report('  at its peak', Math.max(...samples.map(({ memory }) => memory)), ' MB', 500);
    report('Open files in the last fifth, against the second', growth('handles'), ' times', 1.01);
    report(
      'Standing streams that were lost',
      standing.filter(({ stream }) => stream.destroyed).length,
      '',
      0,
    );
  } finally {
    for (const { stream } of standing) stream.destroy();
    await gateway.dispose();
  }
});
