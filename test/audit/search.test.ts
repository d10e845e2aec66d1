import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { RawJson } from '../../core/json/value.js';
import { openTrail, subjectOf } from './harness.js';

const START = Date.parse('2026-03-01T00:00:00Z');
const MINUTE = 60_000;
const COUNT = 5300;
const STATES = [
  { decision: 'allowed', outcome: 'ok' },
  { decision: 'allowed', outcome: 'error' },
  { decision: 'allowed' },
  { decision: 'denied' },
  { decision: 'pending' },
];

/** Oldest first, and in runs that share a millisecond. */
const made = Array.from({ length: COUNT }, (_, n) => ({
  ...subjectOf({
    time: new Date(START + Math.floor(n / 10) * MINUTE),
    actor: `user-${n % 3}`,
    server: `server-${n % 4}`,
    tool: `tool-${n % 7}`,
    session: `session-${n % 11}`,
    method: n % 13 === 0 ? 'prompts/get' : 'tools/call',
    arguments: new RawJson(n % 2000 === 1 ? '{"city":"Z\\u00fcrich 100%"}' : `{"n":${n}}`),
  }),
  ...STATES[n % 5],
  rules: ['all', `rule-${n % 9}`],
  rounds: 0,
  durationMs: n % 5 < 2 ? n : undefined,
}));

let trail;
beforeAll(async () => {
  trail = await openTrail();
  await Promise.all(made.map((call) => trail.audit.calls.record(call, call, true)));
});
afterAll(() => trail.close());

async function pagesOf(filters) {
  const pages = [];
  for (let paging = {}; paging.cursor !== null; paging = { cursor: pages.at(-1).nextCursor }) {
    pages.push(await trail.api('GET', `/calls?${new URLSearchParams({ ...filters, ...paging }).toString()}`));
  }
  return pages;
}

const idsIn = (pages) => pages.flatMap(({ calls }) => calls.map(({ id }) => id));

function matches(call, { rule, since, until, outcome, ...exact }) {
  return (
    Object.entries(exact).every(([key, value]) => call[key] === value) &&
    (!rule || call.rules.includes(rule)) &&
    (!outcome || outcome === (call.outcome ?? (call.decision === 'allowed' ? 'unknown' : null))) &&
    (!since || call.time >= new Date(since)) &&
    (!until || call.time < new Date(until))
  );
}

test('any mix of filters, paged, gives just the matching calls, newest first', async () => {
  const time = fc.nat(COUNT / 10).map((minutes) => new Date(START + minutes * MINUTE).toISOString());
  const filters = fc.record({
    actor: fc.constantFrom('user-0', 'user-1'),
    server: fc.constantFrom('server-2', "server-1' OR true --"),
    tool: fc.constant('tool-5'),
    session: fc.constant('session-4'),
    method: fc.constantFrom('prompts/get', 'tools/call'),
    decision: fc.constantFrom('allowed', 'denied', 'pending'),
    outcome: fc.constantFrom('ok', 'error', 'unknown'),
    rule: fc.constantFrom('all', 'rule-8', 'unused'),
    since: time,
    until: time,
  });
  const some = filters.chain((all) =>
    fc.subarray(Object.entries(all), { minLength: 2, maxLength: 3 }).map(Object.fromEntries),
  );
  await fc.assert(
    fc.asyncProperty(some, async (given) => {
      const expected = made.filter((call) => matches(call, given)).map(({ id }) => id);
      expect(idsIn(await pagesOf({ ...given, limit: 97 }))).toEqual(expected.reverse());
    }),
    { seed: 3, numRuns: 40 },
  );
});

test('a search by text sees through case and escapes, and goes on past its cap with the cursor', async () => {
  const expected = [4001, 2001, 1].map((n) => made[n].id);
  const pages = await pagesOf({ text: 'ZÜRICH 100%' });
  expect(pages.map(({ examined }) => examined)).toEqual([5000, 300]);
  expect(idsIn(pages)).toEqual(expected);
  expect(idsIn(await pagesOf({ text: 'zürich', server: 'server-1', limit: 1 }))).toEqual(expected);
});

test('counts come for every interval, the empty ones too', async () => {
  expect(
    await trail.api('GET', '/calls/counts?since=2026-02-28T23:00:00Z&until=2026-03-01T01:00:00Z'),
  ).toEqual([
    { time: '2026-02-28T23:00:00.000Z', allowed: 0, denied: 0, pending: 0, errors: 0 },
    { time: '2026-03-01T00:00:00.000Z', allowed: 360, denied: 120, pending: 120, errors: 120 },
  ]);
  expect(await trail.api('GET', '/calls/counts')).toHaveLength(24);
});

test.each([
  ['/calls?cursor=abc', 'nextCursor'],
  ['/calls?since=yesterday', 'expected a time'],
  ['/calls/counts?interval=minute&since=2020-01-01T00:00:00Z', 'longer interval'],
  ['/audit/events?action=nothing', 'action'],
])('%s is refused with its cause', async (path, cause) => {
  expect(await trail.request('GET', path)).toEqual({ statusCode: 400, body: expect.stringContaining(cause) });
});

test('downloads that are abandoned give their connections back', async () => {
  for (let count = 0; count < 4; count++) {
    const response = await trail.send('GET', '/audit/export');
    expect(response.status).toBe(200);
    await response.body.cancel();
    const { pool } = trail.database;
    await expect.poll(() => pool.totalCount - pool.idleCount).toBe(0);
  }
});

test('the summary agrees with the calls that ended, and its latencies are within a tenth', async () => {
  const span = 'since=2026-03-01T02:30:00Z&until=2026-03-01T12:00:00Z&hours=2';
  const { totals, intervals, tools, users } = await trail.api('GET', `/calls/summary?${span}`);
  const ended = made.filter(
    ({ time, outcome, decision }) => time >= START + 120 * MINUTE && (outcome || decision === 'denied'),
  );
  const totalsOf = (calls) => ({
    calls: calls.length,
    denied: calls.filter(({ decision }) => decision === 'denied').length,
    errors: calls.filter(({ outcome }) => outcome === 'error').length,
  });
  expect(totals).toMatchObject(totalsOf(ended));
  expect(intervals.map(({ time }) => time.slice(11, 13))).toEqual(['02', '04', '06', '08', '10']);
  expect(intervals[0]).toMatchObject(totalsOf(ended.filter(({ time }) => time < START + 240 * MINUTE)));
  expect(intervals[4]).toMatchObject({ calls: 0, p50Ms: null });
  expect(users).toContainEqual({
    user: 'user-1',
    ...totalsOf(ended.filter(({ actor }) => actor === 'user-1')),
  });
  expect(tools).toHaveLength(10);
  const { server, tool, ...counts } = tools[0];
  expect(counts).toEqual(totalsOf(ended.filter((call) => call.server === server && call.tool === tool)));

  const durations = ended.flatMap(({ durationMs }) => durationMs ?? []);
  for (const [stated, share] of [
    [totals.p50Ms, 0.5],
    [totals.p95Ms, 0.95],
  ]) {
    expect(Math.abs(stated / durations[Math.floor(durations.length * share)] - 1)).toBeLessThan(0.1);
  }
});

test('a user sees their own calls with no payload, and not those of an earlier holder of their name', async () => {
  const own = await trail.call();
  await trail.call({ actorId: crypto.randomUUID() });
  const { calls } = await trail.api('GET', '/me/calls');
  expect(calls).toMatchObject([{ id: own.id, tool: 'read', outcome: 'ok' }]);
  expect(JSON.stringify(calls)).not.toContain('/notes');
  expect((await trail.request('GET', '/me/calls?text=notes')).statusCode).toBe(400);
});
