import { createHash, randomUUID } from 'node:crypto';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { RawJson } from '../../core/json/value.js';
import { InputError } from '../../core/model/errors.js';
import { query } from '../support/database.js';
import { BUYER, ALLOWED, openTrail, subjectOf } from './harness.js';

let trail;
beforeEach(async () => void (trail = await openTrail()));
afterEach(() => trail.close());

const calls = async (search = '') => (await trail.api('GET', `/calls?${search}`)).calls;
const events = async (search = '') => (await trail.api('GET', `/audit/events?${search}`)).events;

describe('a call', () => {
  test('joins all that is known of it in one line, across a restart', async () => {
    const facts = {
      client: 'editor 1.2',
      session: 's1',
      fingerprint: 'f1',
      sourceDigest: 'sha512-x',
      safetyScore: 81,
      traceId: 'ab'.repeat(16),
    };
    const verdict = {
      rules: ['big'],
      effect: 'approve',
      policyVersion: 4,
      monitored: ['new:deny'],
      approvalId: randomUUID(),
    };
    const subject = subjectOf({ ...facts, arguments: new RawJson('{"amount": 9007199254740993}') });
    await trail.audit.calls.record(subject, { ...verdict, decision: 'pending', rounds: 0 }, true);
    expect(await calls()).toMatchObject([{ decision: 'pending', outcome: null }]);

    await trail.close();
    trail = await openTrail(trail.shared);
    const granted = {
      ...verdict,
      decision: 'allowed',
      confirmedBy: 'buyer',
      approvedBy: ['seller'],
      rounds: 1,
    };
    await trail.audit.calls.record({ ...subject, arguments: undefined }, granted, false);
    expect(await calls()).toMatchObject([{ decision: 'allowed', outcome: 'unknown' }]);
    await trail.audit.calls.record(
      subject,
      { ...granted, outcome: 'ok', durationMs: 12, result: { done: 'é' } },
      true,
    );

    expect(await calls()).toHaveLength(1);
    expect(await trail.api('GET', `/calls/${subject.id}`)).toMatchObject({
      ...facts,
      ...granted,
      time: subject.time.toISOString(),
      actor: 'buyer',
      outcome: 'ok',
      durationMs: 12,
      argumentsText: '{"amount": 9007199254740993}',
      argumentsState: 'whole',
      argumentsBytes: 28,
      resultText: '{"done":"é"}',
      resultBytes: 13,
    });
    expect((await trail.verify()).ok).toBe(true);
  });

  test.each([
    ['full', '{"password":"hunter2"}', 'whole'],
    [undefined, '{"password":"[redacted]"}', 'redacted'],
    ['metadata', null, 'not-kept'],
  ])('with payloads: %s keeps %s', async (payloads, argumentsText, argumentsState) => {
    await trail.call({ payloads, arguments: { password: 'hunter2' } });
    expect(await calls()).toMatchObject([{ argumentsText, argumentsState, argumentsBytes: 22 }]);
  });

  test('with bad input is recorded, and so are its neighbours in the same commit', async () => {
    const noise = Array.from({ length: 3000 }, (_, index) =>
      String.fromCodePoint(0x4e00 + ((index * 7919) % 20_000)),
    ).join('');
    const huge = JSON.stringify({ text: 'x'.repeat(20 << 20) });
    const deep = `{"a":${'['.repeat(50_000)}${']'.repeat(50_000)}}`;
    const subjects = await Promise.all([
      trail.call(),
      trail.call({
        tool: 'a\0b\ud800\n',
        client: '\0',
        method: '\0',
        target: '\udc00',
        arguments: { '\0': '\ud800' },
      }),
      trail.call({ tool: noise, method: noise, session: noise }, { rules: [noise] }),
      trail.call({ arguments: new RawJson(huge) }),
      trail.call({ arguments: new RawJson(deep) }),
      trail.call(),
    ]);
    await trail.audit.record({ action: 'server.failed', actor: BUYER, details: { error: '\0\ud800' } });

    const found = (await calls()).reverse();
    expect(found.map(({ id }) => id)).toEqual(subjects.map(({ id }) => id));
    expect(found[1]).toMatchObject({ tool: 'a\ufffdb\ufffd\n', argumentsText: '{"\\u0000":"\\ud800"}' });
    expect(found[3]).toMatchObject({
      argumentsText: huge.slice(0, 256 * 1024),
      argumentsTruncated: true,
      argumentsDigest: createHash('sha256').update(huge).digest('hex'),
    });
    expect(found[4].argumentsText).toBe(deep);
    expect(await calls('tool=a%00b%EF%BF%BD%0A')).toHaveLength(1);
    expect(await events('actor=buyer&action=server.failed')).toMatchObject([
      { details: { error: '\0\ud800' } },
    ]);
    expect((await trail.verify()).ok).toBe(true);
  });
});

describe('sealing', () => {
  test('happens unasked', async () => {
    await trail.call();
    await expect
      .poll(() => query(trail.url, 'SELECT max(size)::int AS size FROM audit_checkpoints'))
      .toEqual([{ size: 2 }]);
  });

  test('by two replicas at once gives one log', async () => {
    const replica = await openTrail(trail.shared);
    const work = async (one) => {
      for (let round = 0; round < 15; round++) await Promise.all([one.call(), one.call(), one.seal()]);
    };
    await Promise.all([work(trail), work(replica)]);
    expect(await replica.verify()).toMatchObject({ ok: true, events: 120 });
    expect(await trail.verify()).toMatchObject({ ok: true, events: 120 });
    await replica.close();
  });

  test('takes in an event that commits after a later one was sealed', async () => {
    const late = await trail.database.pool.connect();
    await late.query('BEGIN');
    vi.spyOn(trail.database.pool, 'query').mockImplementationOnce((statement) => late.query(statement));
    await trail.audit.record({ action: 'server.started' });
    await trail.call();
    expect((await trail.seal()).events).toBe(2);
    await late.query('COMMIT');
    late.release();
    expect(await events()).toMatchObject([{ action: 'server.started', position: 2 }]);
    expect((await trail.verify()).ok).toBe(true);
  });

  test.each(['audit_events', 'calls', 'audit_checkpoints'])(
    'that fails at %s loses nothing',
    async (table) => {
      await query(
        trail.url,
        `CREATE TRIGGER broken BEFORE INSERT ON ${table} EXECUTE FUNCTION audit_refuse()`,
      );
      await trail.call();
      expect(await trail.seal()).toMatchObject({
        events: 0,
        problems: [expect.stringContaining('cannot be sealed')],
      });
      expect(await trail.verify()).toMatchObject({ ok: false, damage: { kind: 'unsigned', position: 0 } });
      await query(trail.url, `DROP TRIGGER broken ON ${table}`);
      expect(await trail.seal()).toMatchObject({ events: 2, problems: [] });
      expect(await trail.verify()).toMatchObject({ ok: true, events: 2 });
    },
  );
});

describe('other events', () => {
  const server = { id: randomUUID(), name: 'files' };
  const change = {
    action: 'server.add',
    actor: BUYER,
    server,
    before: null,
    after: { env: { API_KEY: 'abc' } },
  };

  test('a change is on record before it is applied, and so is its failure', async () => {
    const apply = async () => {
      expect(await events('server=files')).toMatchObject([
        {
          action: 'server.add',
          actor: 'buyer',
          details: { before: null, after: { env: { API_KEY: '[redacted]' } } },
        },
      ]);
      throw new InputError('No such package.');
    };
    await expect(trail.audit.change(change, apply)).rejects.toThrow('No such package.');
    const [failure, attempt] = await events();
    expect(failure).toMatchObject({
      action: 'change.failed',
      details: { change: attempt.details.change, reason: 'No such package.' },
    });
  });

  test('with no record there is no change, no call and no reading', async () => {
    await trail.call();
    await query(
      trail.url,
      'CREATE TRIGGER broken BEFORE INSERT ON audit_pending EXECUTE FUNCTION audit_refuse()',
    );
    const apply = vi.fn();
    await expect(trail.audit.change(change, apply)).rejects.toThrow('Nothing was changed');
    expect(apply).not.toHaveBeenCalled();
    await expect(trail.audit.calls.record(subjectOf(), ALLOWED, true)).rejects.toThrow('refused');
    for (const path of ['/calls', '/audit/export'])
      expect((await trail.request('GET', path)).statusCode).toBe(500);
  });

  test('each reading and export names its reader', async () => {
    const { id } = await trail.call();
    await calls('server=files&text=notes');
    await trail.api('GET', `/calls/${id}`);
    for await (const call of trail.audit.readCalls({ tool: 'read' }, { id: randomUUID(), name: 'replayer' }))
      expect(call.id).toBe(id);
    await trail.request('GET', '/audit/export');
    expect((await events()).reverse()).toMatchObject([
      {
        action: 'audit.read',
        actor: 'buyer',
        details: { events: [0], filters: { server: 'files', byText: true } },
      },
      { action: 'audit.read', actor: 'buyer', callId: id },
      { action: 'audit.read', actor: 'replayer' },
      { action: 'audit.exported', actor: 'buyer', details: { payloads: true } },
    ]);
  });

  test('egress is summed by host, and failed logins are listed', async () => {
    trail.known.add('pl4nted');
    const attempt = { serverId: server.id, host: 'api.example.com', port: 443, count: 1 };
    trail.audit.egress.record({ ...attempt, allowed: false, reason: 'not-listed', count: 3 });
    trail.audit.egress.record({ ...attempt, allowed: true });
    trail.audit.egress.record({
      ...attempt,
      host: 'pl4nted.example.com\0',
      allowed: false,
      reason: 'not-listed',
    });
    trail.audit.loginFailed({ address: '192.0.2.1', route: 'api' });
    await expect
      .poll(() => events('action=login.failed'))
      .toMatchObject([{ details: { address: '192.0.2.1', count: 1 } }]);
    expect(await trail.audit.egress.hostsOf(server.id)).toMatchObject([
      { host: '[redacted].example.com\ufffd', allowed: 0, blocked: 1, lastReason: 'not-listed' },
      { host: 'api.example.com', port: 443, allowed: 1, blocked: 3, lastReason: null },
    ]);
  });
});
