import { randomUUID } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, expect, test, vi } from 'vitest';
import { verifyBundle } from '../../core/audit/verify-bundle.js';
import { query } from '../support/database.js';
import { scratchFolder } from '../support/gateway.js';
import { BUYER, ALLOWED, openTrail, subjectOf, tamper } from './harness.js';

const DAY = 86_400_000;
const folder = await scratchFolder();
let trail;
afterEach(() => trail.close());
afterAll(() => rm(folder, { recursive: true }));

async function daysAgo(days, work) {
  const then = new Date(Date.now() - days * DAY);
  vi.setSystemTime(then);
  const result = await work().finally(() => vi.useRealTimers());
  const { events } = await trail.seal();
  await tamper(
    trail.url,
    `UPDATE audit_checkpoints SET time = '${then.toISOString()}' WHERE size = ${events}`,
  );
  return result;
}

async function expectBothToVerify(counts) {
  expect(await trail.verify()).toMatchObject({ ok: true, ...counts });
  await writeFile(join(folder, 'bundle'), (await trail.request('GET', '/audit/export')).body);
  expect(await verifyBundle(join(folder, 'bundle'), { checkpoints: [] })).toMatchObject({
    ok: true,
    ...counts,
  });
}

const states = async () =>
  (await trail.api('GET', '/calls')).calls.map((call) => call.argumentsState).reverse();

test('payloads expire after 30 days by themselves, and erased is told from missing', async () => {
  trail = await openTrail();
  await daysAgo(31, () => trail.call());
  await daysAgo(29, () => trail.call());
  await trail.audit.start();
  await expect.poll(states).toEqual(['erased', 'whole']);
  await expectBothToVerify({ erasedPayloads: 2, erasedEvents: 0 });
  expect(await trail.api('POST', '/audit/prune')).toEqual({ payloads: 0, events: 0 });

  await tamper(trail.url, 'UPDATE audit_events SET payload = NULL WHERE position = 2');
  expect((await trail.verify()).damage).toMatchObject({ kind: 'missing', position: 2 });
});

test('a checkpoint that was backdated makes nothing expire', async () => {
  trail = await openTrail();
  await trail.call();
  await trail.seal();
  await tamper(trail.url, `UPDATE audit_checkpoints SET time = '2001-01-01'`);
  expect(await trail.api('POST', '/audit/prune')).toEqual({ payloads: 0, events: 0 });
});

test('old events go and their hashes stay, also from the middle of a call', async () => {
  trail = await openTrail({ settings: { retention: { eventDays: 90 } } });
  const waiting = subjectOf();
  await daysAgo(100, async () => {
    await trail.call({ actor: 'departed' });
    await trail.audit.calls.record(waiting, { ...ALLOWED, decision: 'pending' }, true);
  });
  const { checkpoint } = await trail.seal();
  await trail.audit.calls.record(waiting, ALLOWED, false);
  await trail.seal();

  expect(await trail.api('POST', '/audit/prune')).toEqual({ payloads: 3, events: 3 });
  expect((await trail.api('GET', '/calls')).calls).toMatchObject([
    { id: waiting.id, argumentsState: 'erased' },
  ]);
  expect(
    JSON.stringify(await query(trail.url, 'SELECT details, actor FROM audit_events, calls')),
  ).not.toContain('departed');
  await expectBothToVerify({ erasedEvents: 3 });
  expect((await trail.verify({ checkpoints: [checkpoint] })).ok).toBe(true);
});

test('events that a sink has yet to get are kept', async () => {
  const sinks = { siem: { type: 'webhook', url: 'https://siem.example.com' } };
  trail = await openTrail({ settings: { retention: { eventDays: 1 }, sinks } });
  await daysAgo(2, () => trail.call());
  expect(await trail.api('POST', '/audit/prune')).toEqual({ payloads: 0, events: 0 });
});

test("one person's payloads are erased, and that erasure opens the way to nothing else", async () => {
  trail = await openTrail();
  await trail.database.prisma.user.create({ data: BUYER });
  await trail.call();
  await trail.call({ actor: 'seller', actorId: randomUUID() });
  expect(await trail.api('POST', '/audit/erase', { user: 'buyer' })).toEqual({ payloads: 2, events: 0 });
  await trail.call();
  expect(await states()).toEqual(['erased', 'whole', 'whole']);
  await expectBothToVerify({ erasedPayloads: 2 });
  expect((await trail.request('POST', '/audit/erase', { user: 'nobody' })).statusCode).toBe(404);

  const [{ position }] = (await trail.api('GET', '/audit/events?action=audit.erased')).events;
  for (const change of [
    'payload = NULL WHERE position = 2',
    'payload = NULL WHERE position = 5',
    'details = NULL WHERE position = 0',
  ]) {
    const sql = `SET gatehouse.erasure = ${position}; UPDATE audit_events SET ${change}`;
    await expect(query(trail.url, sql)).rejects.toThrow('append-only');
  }
  await tamper(trail.url, 'UPDATE audit_events SET payload = NULL WHERE position = 2');
  expect((await trail.verify()).damage).toMatchObject({ kind: 'missing', position: 2 });
});
