import { pino } from 'pino';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { openDatabase } from '../../core/db/database.js';
import { signInSettingsSchema } from '../../core/model/sign-in.js';
import { sessionRoutes } from '../../gateway/api/session.js';
import { Directory } from '../../gateway/identity/directory.js';
import { Passwords } from '../../gateway/identity/passwords.js';
import { Throttle } from '../../gateway/identity/throttle.js';
import { OutsideUsers } from '../../gateway/oauth/outside-users.js';
import { createDatabase } from '../support/database.js';

// Orders of events that a whole gateway meets only by chance. `here` and `there` are two replicas' memories.
const ISSUER = 'https://login.example.com';
const settings = signInSettingsSchema.parse({ providers: { corp: { issuer: ISSUER } } });
let database;
let here;
let there;
let afterRead;

beforeAll(async () => {
  database = await openDatabase({ connectionString: await createDatabase() }, pino({ level: 'silent' }));
  async function findMany({ model, args, query }) {
    const rows = await query(args);
    await afterRead?.(model, rows);
    return rows;
  }
  here = new Directory(database.prisma.$extends({ query: { $allModels: { findMany } } }), settings);
  there = new Directory(database.prisma, settings);
});

afterAll(() => database?.close());

async function loadWatched(ids, watch) {
  afterRead = watch;
  await here.load(ids).finally(() => (afterRead = undefined));
}

test('a change by another replica reads only the rows that changed, and a user with their token', async () => {
  const user = await there.ensureUser('dev', [], []);
  const [kept, revoked, deleted] = await Promise.all([1, 2, 3].map(() => there.issue(user, 'mcp')));
  await here.load();
  const added = await there.issue(await there.ensureUser('reviewer', [], []), 'mcp');
  await there.revoke(revoked.id);
  await database.prisma.token.delete({ where: { id: deleted.id } });

  const read = {};
  await loadWatched([added.id, revoked.id, deleted.id], (model, rows) => (read[model] = rows.length));
  expect(read).toEqual({ Token: 1, User: 1, GroupMapping: 0 });
  const holders = [kept, revoked, deleted, added].map(
    ({ token }) => here.authenticate(token, 'mcp')?.user.name,
  );
  expect(holders).toEqual(['dev', undefined, undefined, 'reviewer']);
});

test('a slow read does not bring back a password that was removed meanwhile', async () => {
  const { id } = await here.users.create({ name: 'slow', passwordHash: 'the old one' });
  await loadWatched([id], (model) => model === 'User' && here.users.note(id, { passwordHash: null }));
  expect(here.users.record(id).hasPassword).toBe(false);
});

test("a replica that has not heard of a newer token does not let an older one restore its user's groups", async () => {
  const admit = ({ users }, secondsAgo, groups) =>
    new OutsideUsers(users, { change: (_change, apply) => apply() }).admit('corp', {
      issuer: ISSUER,
      subject: 'moved',
      issuedAt: Date.now() - secondsAgo * 1000,
      groups,
    });
  const id = await admit(here, 60, ['staff']);
  await admit(there, 10, []);
  await admit(here, 30, ['admins', 'staff']);
  await there.load([id]);
  expect([here, there].map(({ users }) => users.record(id).outside.claimedGroups)).toEqual([[], []]);
});

test('a password that is removed during a sign-in gives no session', async () => {
  const password = 'correct horse battery';
  const throttle = new Throttle(database.prisma);
  const passwords = new Passwords(here, throttle);
  const user = await here.users.create({ name: 'typist', passwordHash: await passwords.hash(password) });
  const audit = { record: () => new Passwords(there, throttle).set(user, null, user.id) };
  const route = sessionRoutes({ directory: here, audit, publicUrl: () => ISSUER }, passwords).find(
    ({ path }) => path === '/session/password',
  );
  const reply = { request: { ip: '127.0.0.1' }, setCookie() {} };
  await expect(route.handle({ body: { user: 'typist', password }, reply })).rejects.toThrow('was changed');
  expect(await here.list({ userId: user.id })).toEqual([]);
});
