import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Fastify from 'fastify';
import { pino } from 'pino';
import { openDatabase } from '../../core/db/database.js';
import { auditSettingsSchema } from '../../core/model/audit.js';
import { Keyring } from '../../core/secrets/keyring.js';
import { KnownSecrets } from '../../core/secrets/known-secrets.js';
import { apiPlugin } from '../../gateway/api/plugin.js';
import { Audit } from '../../gateway/audit/audit.js';
import { connect } from '../support/clients.js';
import { createDatabase, query } from '../support/database.js';
import { ROOT } from '../support/gateway.js';

export const POLICY = {
  rules: [
    { id: 'everyone', effect: 'allow' },
    { id: 'not-that', effect: 'deny', tools: ['forbidden'] },
  ],
};

export function witnessServer({ file, ...entry } = {}) {
  const args = [join(ROOT, 'test/audit/witness-server.mjs'), ...(file ? [file] : [])];
  return { command: process.execPath, args, sandbox: 'none', instances: 'shared', ...entry };
}

/** The marks of the calls that reached a witness server with this file. */
export function marksIn(file) {
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1).map(Number) : [];
}

/** The recorded outcome of each allowed call, by its mark. */
export async function outcomesByMark(gateway) {
  const { stdout } = await gateway.cli('audit search --all --decision allowed --format jsonl'.split(' '));
  return new Map(jsonLines(stdout).map((call) => [call.arguments.mark, call.outcome]));
}

export async function clientOf(gateway, user) {
  return connect(`${gateway.url}/mcp`, { token: await gateway.token(user) });
}

export function jsonLines(text) {
  return text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

/** What the database's owner can do: change the log with its triggers switched off. */
export function tamper(url, sql) {
  return query(url, `SET session_replication_role = replica; ${sql}`);
}

export const BUYER = { id: randomUUID(), name: 'buyer' };
export const ALLOWED = { decision: 'allowed', rules: ['everyone'], rounds: 1 };

export function subjectOf(fields = {}) {
  const call = { id: randomUUID(), time: new Date(), method: 'tools/call', server: 'files', tool: 'read' };
  return { ...call, actor: BUYER.name, actorId: BUYER.id, arguments: { path: '/notes' }, ...fields };
}

/** The trail and its routes in this process, on a real database. Pass one's `shared` to another for a replica. */
export async function openTrail({
  settings = {},
  url,
  keys = { keyring: Keyring.create(), signing: randomBytes(32) },
} = {}) {
  url ??= await createDatabase();
  const log = pino({ level: 'silent' });
  const database = await openDatabase({ connectionString: url }, log);
  const known = new KnownSecrets();
  const audit = new Audit({
    settings: auditSettingsSchema.parse(settings),
    database,
    keys,
    known,
    isLeader: () => true,
    log,
  });
  const directory = { authenticate: () => ({ user: { ...BUYER, roles: ['admin'] } }) };
  const app = await Fastify({ forceCloseConnections: true }).register(apiPlugin, {
    directory,
    routes: audit.routes,
    responses: { add() {} },
  });
  const address = await app.listen({ host: '127.0.0.1', port: 0 });
  const send = (method, path, body) =>
    fetch(address + path, {
      method,
      signal: AbortSignal.timeout(100_000),
      headers: { authorization: 'Bearer any', ...(body && { 'content-type': 'application/json' }) },
      ...(body && { body: JSON.stringify(body) }),
    });
  const request = async (...args) => {
    const response = await send(...args);
    return { statusCode: response.status, body: await response.text() };
  };

  return {
    audit,
    url,
    known,
    database,
    send,
    request,
    shared: { url, keys },
    async api(method, path, body) {
      const response = await request(method, path, body);
      if (response.statusCode !== 200) throw new Error(`${response.statusCode} ${response.body}`);
      return JSON.parse(response.body);
    },
    verify(body = {}) {
      return this.api('POST', '/audit/verify', body);
    },
    seal() {
      return this.api('GET', '/audit/status');
    },
    /** Writes the two events of a call that went well. */
    async call(fields, state = {}) {
      const subject = subjectOf(fields);
      await audit.calls.record(subject, { ...ALLOWED, ...state }, true);
      await audit.calls.record(
        subject,
        { ...ALLOWED, outcome: 'ok', durationMs: 3, result: { content: [] }, ...state },
        false,
      );
      return subject;
    },
    async close() {
      await app.close();
      await audit.stop();
      await database.close();
    },
  };
}
