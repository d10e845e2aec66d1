import { createHash, randomUUID } from 'node:crypto';
import { RawJson } from '../../core/json/value.js';

const WRITERS = 64;
const DAY = 86_400_000;
/** A million calls span 23 days, so that none expires. */
const SPACING_MS = 2000;
export const FIRST_CALL = Date.now() - 25 * DAY;

const parties = (prefix, count) =>
  Array.from({ length: count }, (_, n) => ({ id: randomUUID(), name: `${prefix}-${n}` }));
const USERS = parties('user', 199);
const SERVERS = parties('server', 20);
const FINGERPRINT = createHash('sha256').update('tool').digest('hex');
const DIGEST = `sha512-${createHash('sha512').update('package').digest('base64')}`;
const TEXT = 'The quarterly report is in the shared folder, with the figures for each region. ';

/** About 200 bytes of arguments and 400 of result. One call in 49 is denied, and one in 31 fails. */
async function writeCall(calls, n) {
  const [user, server] = [USERS[n % USERS.length], SERVERS[n % SERVERS.length]];
  const subject = {
    id: randomUUID(),
    time: new Date(FIRST_CALL + n * SPACING_MS),
    actor: user.name,
    actorId: user.id,
    client: 'editor 1.104.0',
    session: `session-${user.name}-${Math.floor(n / 20_000)}`,
    method: 'tools/call',
    server: server.name,
    serverId: server.id,
    tool: `tool_${n % 300}`,
    fingerprint: FINGERPRINT,
    sourceDigest: DIGEST,
    safetyScore: 82,
    arguments: new RawJson(`{"path":"/workspace/notes/${n}.md","content":"${TEXT}${TEXT}"}`),
  };
  if (n % 49 === 0) {
    const rules = [n % 49_000 === 0 ? 'rare' : 'no-moves'];
    return calls.record(
      subject,
      { decision: 'denied', reason: 'policy', effect: 'deny', rules, policyVersion: 3, rounds: 0 },
      true,
    );
  }
  const allowed = { decision: 'allowed', effect: 'allow', rules: ['everyone'], policyVersion: 3, rounds: 1 };
  const result = { content: [{ type: 'text', text: TEXT.repeat(4) }], isError: n % 31 === 0 };
  await calls.record(subject, allowed, true);
  await calls.record(
    subject,
    { ...allowed, outcome: result.isError ? 'error' : 'ok', durationMs: 7, result },
    false,
  );
}

/** Writes the calls numbered from `from` up to `to` as a gateway does, waiting for each commit. */
export async function writeCalls(calls, from, to) {
  let next = from;
  await Promise.all(
    Array.from({ length: WRITERS }, async () => {
      while (next < to) await writeCall(calls, next++);
    }),
  );
}
