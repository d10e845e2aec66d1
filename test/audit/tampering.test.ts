import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, afterEach, beforeEach, describe, expect, test } from 'vitest';
import { PublicKey, SigningKey } from '../../core/audit/checkpoint.js';
import { leafHash } from '../../core/audit/merkle.js';
import { verifyBundle } from '../../core/audit/verify-bundle.js';
import { query } from '../support/database.js';
import { scratchFolder } from '../support/gateway.js';
import { ALLOWED, jsonLines, openTrail, subjectOf, tamper } from './harness.js';

const folder = await scratchFolder();
const file = join(folder, 'bundle.jsonl');
const REHASH = `UPDATE audit_events SET hash = sha256('\\x00' || convert_to(leaf, 'UTF8'))`;
const OTHER_KEY = new SigningKey(Buffer.alloc(32, 7));
let trail;
let checkpoint;

/** Twelve events, with a checkpoint after every fourth. */
beforeEach(async () => {
  trail = await openTrail();
  for (let round = 0; round < 3; round++) {
    await trail.call();
    await trail.call();
    ({ checkpoint } = await trail.seal());
  }
});
afterEach(() => trail.close());
afterAll(() => rm(folder, { recursive: true }));

async function restart() {
  await trail.close();
  trail = await openTrail(trail.shared);
}

async function exported(search = '') {
  return jsonLines((await trail.request('GET', `/audit/export${search}`)).body);
}

async function verifyLines(lines, trusted = {}) {
  await writeFile(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return verifyBundle(file, { checkpoints: [], ...trusted });
}

describe('in the database', () => {
  test('an untouched log verifies, against its key and an earlier checkpoint too', async () => {
    const { key } = await trail.seal();
    await trail.call();
    expect(await trail.verify({ key, checkpoints: [checkpoint] })).toMatchObject({ ok: true, events: 14 });
  });

  test('calls that began long before their neighbours, or by a clock that runs ahead, verify', async () => {
    for (const days of [-400, 400, -1, -2, -3]) {
      await trail.audit.calls.record(
        subjectOf({ time: new Date(Date.now() + days * 86_400_000) }),
        ALLOWED,
        true,
      );
    }
    expect(await trail.verify()).toMatchObject({ ok: true, events: 17 });
  });

  test('the latest verification is kept, and a wrong key does not mark the log as damaged', async () => {
    const latest = async () => (await trail.api('GET', '/audit/verification')).latest;
    expect(await latest()).toMatchObject({ ok: true, events: 12 });
    await trail.verify({ key: OTHER_KEY.publicKey.text });
    expect((await latest()).ok).toBe(true);
    await tamper(trail.url, "UPDATE audit_events SET details = '{}' WHERE position = 5");
    await trail.verify();
    await restart();
    expect(await latest()).toMatchObject({ ok: false, damage: { kind: 'edited', position: 5 } });
  });

  test.each([
    "UPDATE audit_events SET details = '{}' WHERE position = 5",
    'UPDATE audit_events SET payload = NULL',
    'SET gatehouse.erasure = 11; UPDATE audit_events SET payload = NULL',
    'DELETE FROM audit_events WHERE position = 5',
    'TRUNCATE audit_events',
    'DELETE FROM audit_checkpoints',
    'UPDATE audit_checkpoints SET time = now()',
    'TRUNCATE audit_nodes',
  ])('PostgreSQL refuses %s', async (sql) => {
    await expect(query(trail.url, sql)).rejects.toThrow('append-only');
  });

  test.each([
    [
      'an edited leaf',
      `UPDATE audit_events SET leaf = replace(leaf, 'allowed', 'denied') WHERE position IN (5, 9)`,
      'edited',
      5,
    ],
    [
      'an edited name',
      `UPDATE audit_events SET details = replace(details, 'buyer', 'seller') WHERE position = 6`,
      'edited',
      6,
    ],
    [
      'an edited payload',
      `UPDATE audit_events SET payload = payload || '\\x00' WHERE position = 2`,
      'edited',
      2,
    ],
    [
      'a payload that was taken out',
      'UPDATE audit_events SET payload = NULL WHERE position = 3',
      'missing',
      3,
    ],
    [
      'an emptied event',
      'UPDATE audit_events SET leaf = NULL, details = NULL, payload = NULL WHERE position = 0',
      'missing',
      0,
    ],
    ['a dropped event', 'DELETE FROM audit_events WHERE position = 7', 'missing', 7],
    ['a truncated log', 'DELETE FROM audit_events WHERE position >= 10', 'missing', 10],
    [
      'swapped events',
      `UPDATE audit_events SET position = position + 100 WHERE position IN (4, 6);
       UPDATE audit_events SET position = 110 - position WHERE position > 100`,
      'moved',
      4,
    ],
  ])('%s is caught and named, and its export fails too', async (_name, sql, kind, position) => {
    await tamper(trail.url, sql);
    expect(await trail.verify()).toMatchObject({ ok: false, damage: { kind, position } });
    expect((await verifyLines(await exported())).damage).toMatchObject({ kind, position });
  });

  test('an event that no checkpoint covers is caught', async () => {
    await tamper(
      trail.url,
      `INSERT INTO audit_events SELECT 12, hash, replace(leaf, '"position":3', '"position":12'), details, payload
       FROM audit_events WHERE position = 3; ${REHASH}`,
    );
    expect((await trail.verify()).damage).toMatchObject({ kind: 'unsigned', position: 12 });
  });

  test('an event that was rewritten with its hash is placed between two checkpoints', async () => {
    await tamper(
      trail.url,
      `UPDATE audit_events SET leaf = replace(leaf, '"rounds":1', '"rounds":2') WHERE position = 5; ${REHASH}`,
    );
    expect((await trail.verify()).damage).toMatchObject({ kind: 'edited', position: 4, through: 7 });
  });

  test.each([
    ['36 hyphens as its call', `'"call":"[^"]+"', '"call":"' || repeat('-', 36) || '"'`, 'index'],
    ['a quote in its call', `'"call":"', '"call":"''}'`, 'index'],
    ['an object as its call', `'"call":"[^"]+"', '"call":{"toString":0}'`, 'index'],
    ['an object as its start', `'"began":"[^"]+"', '"began":{"toString":0}'`, 'index'],
    ['no action', `'"action"', '"other"'`, 'edited'],
  ])('a leaf that was given %s is named, with its hash rewritten or not', async (_name, change, kind) => {
    await tamper(
      trail.url,
      `UPDATE audit_events SET leaf = regexp_replace(leaf, ${change}) WHERE position = 5`,
    );
    expect((await trail.verify()).damage).toMatchObject({ kind: 'edited', position: 5 });
    await tamper(trail.url, REHASH);
    expect((await trail.verify()).damage).toMatchObject({ kind, position: 5 });
  });

  test('a rewritten log is never signed, and new calls can still be searched', async () => {
    await tamper(
      trail.url,
      `UPDATE audit_events SET leaf = replace(leaf, '"rounds":1', '"rounds":2') WHERE position = 5; ${REHASH}`,
    );
    await restart();
    const { id } = await trail.call();
    expect(await trail.seal()).toMatchObject({
      checkpoint,
      problems: [expect.stringContaining('not signed')],
    });
    expect((await trail.api('GET', '/calls?limit=1')).calls[0].id).toBe(id);
  });

  test.each([
    ['hides a call', 'DELETE FROM calls WHERE events[1] = 4', 4],
    ['blames another user', `UPDATE calls SET actor = 'seller' WHERE events[1] = 4`, 5],
    ['moves a call in time', `UPDATE calls SET time = time - interval '1 year' WHERE events[1] = 4`, 5],
    [
      'moves a call before the year 1',
      `UPDATE calls SET time = (time::text || ' BC')::timestamptz WHERE events[1] = 4`,
      5,
    ],
    [
      'lists the last event twice, to pass for unfinished',
      `UPDATE calls SET events = '{4,5,5}', actor = 'seller' WHERE events[1] = 4`,
      5,
    ],
    ['names another rule', `UPDATE calls SET rules = '{nobody}' WHERE events[1] = 4`, 5],
    ['adds a rule', `UPDATE calls SET rules = rules || '{nobody}' WHERE events[1] = 4`, 5],
    ['gives a call a session', `UPDATE calls SET session = '' WHERE events[1] = 4`, 5],
    [
      'numbers the events of a call so that searches miss them',
      `UPDATE calls SET events = '[7:8]={4,5}' WHERE events[1] = 4`,
      4,
    ],
    [
      'shows an earlier state as the last',
      `UPDATE calls SET events = '{5,4}', outcome = 'unknown' WHERE events[1] = 4`,
      4,
    ],
    [
      'invents a call',
      `INSERT INTO calls SELECT gen_random_uuid(), time, actor, session, method, server, tool, decision, outcome, rules, events FROM calls LIMIT 1`,
      null,
    ],
  ])('a search index that %s is caught', async (_name, sql, position) => {
    await tamper(trail.url, sql);
    expect((await trail.verify()).damage).toMatchObject({ kind: 'index', position });
  });

  test('a rollback is caught by the running gateway, and after a restart by an earlier checkpoint', async () => {
    await tamper(
      trail.url,
      `DELETE FROM audit_events WHERE position >= 8; DELETE FROM audit_checkpoints WHERE size > 8;
       DELETE FROM calls WHERE events[1] >= 8`,
    );
    expect((await trail.verify()).damage).toMatchObject({ kind: 'rolled-back', position: 8, through: 11 });

    await restart();
    expect((await trail.verify()).ok).toBe(true);
    expect((await trail.verify({ checkpoints: [checkpoint] })).damage).toMatchObject({
      kind: 'rolled-back',
      position: 8,
    });
    for (let count = 0; count < 3; count++) await trail.call();
    expect((await trail.verify({ checkpoints: [checkpoint] })).damage.kind).toBe('rolled-back');
    expect((await verifyLines(await exported(), { checkpoints: [checkpoint] })).damage.kind).toBe(
      'rolled-back',
    );
  });

  test('a log under another key is refused', async () => {
    expect((await trail.verify({ key: OTHER_KEY.publicKey.text })).damage.kind).toBe('signature');
  });
});

describe('in a bundle', () => {
  const at = (lines, position) => lines.findIndex((line) => line.position === position);
  const edit = (position, change) => (lines) =>
    lines.map((line) => (line.position === position ? { ...line, ...change(line) } : line));
  const rewrite = ({ leaf }) => {
    const forged = leaf.replace('allowed', 'denied');
    return { leaf: forged, hash: leafHash(forged) };
  };

  test.each([
    [
      'an edited payload',
      edit(4, ({ payload }) => ({ payload: payload.replace('notes', 'other') })),
      'edited',
      4,
    ],
    ['a remark that was added', edit(4, () => ({ approvedBy: 'the board' })), 'edited', 4],
    ['a rewritten event', edit(9, rewrite), 'edited', 8],
    ['a dropped event', (lines) => lines.toSpliced(at(lines, 5), 1), 'missing', 5],
    ['a doubled event', (lines) => lines.toSpliced(at(lines, 5), 0, lines[at(lines, 5)]), 'missing', 6],
    [
      'swapped events',
      (lines) => lines.toSpliced(at(lines, 5), 2, lines[at(lines, 6)], lines[at(lines, 5)]),
      'missing',
      5,
    ],
    ['a cut after a checkpoint', (lines) => lines.slice(0, at(lines, 8)), 'missing', 8],
    [
      'an erasure that was made up',
      ([header, ...rest]) => [
        { ...header, erasures: [{ erased: 'payloads', before: 9 }] },
        ...edit(6, () => ({ payload: null }))(rest),
      ],
      'missing',
      6,
    ],
  ])('%s is caught and named', async (_name, damage, kind, position) => {
    const lines = await exported();
    expect(await verifyLines(lines)).toMatchObject({ ok: true, events: 13 });
    expect((await verifyLines(damage(lines))).damage).toMatchObject({ kind, position });
  });

  test('one that was signed again fails against the pinned key', async () => {
    const [header, ...rest] = await exported();
    const key = PublicKey.parse(header.key);
    const forged = {
      ...header,
      key: OTHER_KEY.publicKey.text,
      checkpoint: OTHER_KEY.sign(key.open(header.checkpoint)),
    };
    expect((await verifyLines([forged, ...rest])).ok).toBe(true);
    expect((await verifyLines([forged, ...rest], { key })).damage.kind).toBe('signature');
  });

  test('one without payloads verifies, and says so', async () => {
    const lines = await exported('?payloads=false');
    expect(await verifyLines(lines)).toMatchObject({ ok: true, withheldPayloads: 12, erasedPayloads: 0 });
    expect(await readFile(file, 'utf8')).not.toContain('/notes');
  });

  test('a single event is proved, in a log large enough for stored nodes, and not once it is rewritten', async () => {
    const subjects = await Promise.all(Array.from({ length: 400 }, () => trail.call()));
    await trail.seal();
    await restart();
    for (const position of [0, 5, 255, 256, 700, 811]) {
      const lines = await exported(`?event=${position}`);
      expect(lines).toHaveLength(2);
      expect(await verifyLines(lines)).toMatchObject({ ok: true, events: 1 });
      expect((await verifyLines(edit(position, rewrite)(lines))).damage).toMatchObject({
        kind: 'edited',
        position,
      });
    }
    await trail.audit.record({ action: 'consent.granted', callId: subjects[7].id });
    const ofCall = await exported(`?call=${subjects[7].id}`);
    expect(await verifyLines(ofCall)).toMatchObject({ ok: true, events: 3 });
    expect((await verifyLines(ofCall.slice(0, -1))).damage.kind).toBe('missing');
    expect((await trail.request('GET', '/audit/export?event=99999')).statusCode).toBe(404);
  });
});
