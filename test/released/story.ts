// What happened on the gateway that wrote the kept files. The test expects it of all of them, so only add to it.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { npmPackage, row, whenFinished } from '../support/catalog.js';
import { until } from '../support/gateway.js';

export const KEPT = fileURLToPath(new URL('kept', import.meta.url));
export const SECRET = 'throw-away-value-of-a-secret';
export const PASSWORD = 'throw-away password of a user';
export const ODD_TEXT = "tab\t line\n\\.\n quote' nul\0 Zürich 😀";

export const POLICY = `rules:
  - { id: everyone, effect: allow }
  - { id: no-wiping, effect: deny, tools: [wipe] }
  - { id: second-look, effect: approve, tools: [publish] }
`;

export const CATALOG = ['calendar', 'maps', 'weather'].map((name) =>
  row(`com.example/${name}`, {
    description: `Serves ${name}`,
    packages: [npmPackage(`example-${name}`, '1.0.0')],
  }),
);

/** Given as text, so that no path is recorded. */
function notesServer(env = {}) {
  const source = readFileSync(new URL('notes-server.mjs', import.meta.url), 'utf8');
  const args = ['--input-type=module', '--eval', source];
  return { command: 'node', args, env: { KEY: '${secret:notes-key}', ...env } };
}

/** Nothing expires, so the files read the same on any day. */
export function configWith(servers = {}) {
  return { servers, audit: { retention: { payloadDays: 'forever' } } };
}

/** Without a `cwd`, the config file's folder would be recorded. */
export function configWithNotes(env) {
  return configWith({ notes: { ...notesServer(env), sandbox: 'none', cwd: '/' } });
}

/** Takes a gateway with no servers through the story, and returns what only it can know. */
export async function actOut(gateway, crawlFile) {
  await gateway.api('PUT', '/secrets/notes-key', { value: SECRET });
  await gateway.stop();
  await gateway.start({ config: configWithNotes() });

  const entry = { ...notesServer(), egress: ['api.example.com'] };
  await gateway.api('POST', '/servers', { name: 'stored', entry });
  await until('the stored server', async () => (await gateway.server('stored')).state === 'ready');
  await gateway.api('PUT', '/policy', { text: POLICY, comment: 'Guard the notes' });
  await gateway.api('POST', '/toolsets', { name: 'reading', entry: { tools: ['notes__read'] } });
  await gateway.api('POST', '/users', { name: 'writer', groups: ['editors'], password: PASSWORD });
  const token = await gateway.token('writer', { expiresAt: null });
  const revoked = await gateway.api('POST', '/tokens', { user: 'leaver', expiresAt: null });

  const writer = await gateway.connect('writer', { token });
  await writer.call('notes__read', { text: ODD_TEXT });
  await writer.call('notes__wipe', { text: 'everything' }).catch(() => undefined);
  await writer.call('notes__publish', { text: 'the minutes' });
  const [approval] = await gateway.api('GET', '/approvals');
  await gateway.api('POST', `/approvals/${approval.id}/grant`, {});
  await writer.call('notes__publish', { text: 'the minutes' });

  const leaver = await gateway.connect('leaver', { token: revoked.token });
  await leaver.call('notes__read', { text: 'to be forgotten' });
  await Promise.all([writer.close(), leaver.close()]);
  await gateway.api('POST', '/audit/erase', { user: 'leaver' });
  await gateway.api('DELETE', `/tokens/${revoked.id}`);

  await gateway.cli(['catalog', 'import', crawlFile]);
  await whenFinished(gateway, (await gateway.api('GET', '/catalog/runs'))[0]);
  const { key, checkpoint, events } = await gateway.api('GET', '/audit/status');
  return { log: { key, checkpoint, events }, token, revokedToken: revoked.token, approval: approval.id };
}
