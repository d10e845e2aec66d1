import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { jsonLines } from '../audit/harness.js';
import { HEC_TOKEN, httpReceiver } from '../audit/receivers.js';
import { query } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { startGateway, until } from '../support/gateway.js';

const KEY = 'a-signing-key-typed-in';
const RULES = [
  { id: 'everyone', effect: 'allow' },
  { id: 'ask', effect: 'confirm', tools: ['wipe'] },
];

let gateway, logs, hooks, hookUrl, client;
const posts = [];
const postsTo = (path) => posts.filter(({ url }) => url === path);
const splunk = (more = {}) => ({
  type: 'splunk',
  url: `${logs.url}/services/collector/event`,
  headers: { Authorization: `Splunk ${HEC_TOKEN}` },
  ...more,
});
const put = (path, settings, revision?) => gateway.api('PUT', path, { settings, revision });
const listed = async (kind, name) =>
  (await gateway.api('GET', `/${kind}-targets`)).find((target) => target.name === name);

beforeAll(async () => {
  logs = await httpReceiver();
  hooks = createServer((request, response) => {
    void text(request).then((body) => {
      posts.push({ url: request.url, headers: request.headers, body });
      response.writeHead(request.url === '/gone' ? 410 : 200).end();
    });
  });
  await once(hooks.listen(0, '127.0.0.1'), 'listening');
  hookUrl = `http://127.0.0.1:${hooks.address().port}`;
  gateway = await startGateway({
    config: {
      servers: { notes: new Fixture().entry() },
      policy: { rules: RULES },
      notifications: { chat: { url: `${hookUrl}/slack-credential`, format: 'slack', topics: ['alerts'] } },
    },
  });
  client = await gateway.connect('caller');
});

afterAll(async () => {
  await gateway?.dispose();
  logs?.close();
  hooks?.close();
});

test('a webhook added by API gets signed notifications, and what it missed once its URL is put right', async () => {
  const added = await put('/notification-targets/pager', { url: `${hookUrl}/gone`, secret: KEY });
  expect(added).toMatchObject({ managedBy: 'api', settings: { secret: '[redacted]' } });
  await expect(gateway.api('POST', '/notification-targets/pager/test')).rejects.toThrow(/422 .*HTTP 410/);
  await client.call('notes__wipe', { note: 'first' });
  await until('a refused delivery', () => postsTo('/gone').length > 1);
  expect(await listed('notification', 'pager')).toMatchObject({ waiting: 1, error: 'it answered HTTP 410' });

  await put('/notification-targets/pager', { ...added.settings, url: `${hookUrl}/pager` }, added.revision);
  const { headers, body } = await until('the notification', () => postsTo('/pager')[0]);
  expect(JSON.parse(body).type).toBe('approval.requested');
  const signed = `${headers['webhook-id']}.${headers['webhook-timestamp']}.${body}`;
  expect(headers['webhook-signature']).toBe(
    `v1,${createHmac('sha256', KEY).update(signed).digest('base64')}`,
  );
  await expect.poll(() => listed('notification', 'pager')).toMatchObject({ waiting: 0, error: null });
});

test('a sink added by API gets the log from its start, and keeps its place and its credential through a change', async () => {
  const received = logs.received['/services/collector/event'];
  const { settings, revision } = await put('/export-targets/siem', splunk());
  expect(settings.headers).toEqual({ Authorization: '[redacted]' });
  await until('its own addition', () => received.some(({ details }) => details.after?.name === 'siem'));
  expect(received[0].position).toBe(0);
  await until('its cursor', async () => (await listed('export', 'siem')).waiting === 0);

  await put('/export-targets/siem', { ...settings, format: 'ocsf' }, revision);
  await until('an event in the new format', () => received.at(-1).class_uid);
  expect(received.filter(({ class_uid }) => class_uid).length).toBeLessThan(3);
});

test('a stored credential does not follow a sink to another host', async () => {
  const { settings, revision } = await listed('export', 'siem');
  await expect(
    put('/export-targets/siem', { ...settings, url: `${hookUrl}/other` }, revision),
  ).rejects.toThrow(/400 .*settings\.headers\.Authorization: enter the value again/);
});

test('of two changes from one revision, one is made and the other is a conflict', async () => {
  const { settings, revision } = await listed('notification', 'pager');
  const results = await Promise.allSettled(
    [['alerts'], ['approvals']].map((topics) =>
      put('/notification-targets/pager', { ...settings, topics }, revision),
    ),
  );
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect(results.find(({ reason }) => reason).reason.message).toMatch(/409 .*Someone has changed/);
  await expect(put('/notification-targets/pager', settings)).rejects.toThrow(/409 .*already a target/);
  await expect(gateway.api('DELETE', `/notification-targets/pager?revision=${revision}`)).rejects.toThrow(
    '409',
  );
});

test("the config file's targets are listed as managed there, and cannot be changed", async () => {
  const chat = await listed('notification', 'chat');
  expect(chat).toMatchObject({
    managedBy: 'config',
    revision: null,
    settings: { url: `${hookUrl}/[redacted]` },
  });
  await expect(put('/notification-targets/chat', chat.settings, 1)).rejects.toThrow(/409 .*config file/);
  await expect(gateway.api('DELETE', '/notification-targets/chat')).rejects.toThrow(/409 .*config file/);
});

test("the API reaches neither the gateway's environment nor its files", async () => {
  const headers = { Authorization: '${env:TEST_VALUE}' };
  await expect(put('/export-targets/leak', splunk({ headers }))).rejects.toThrow(
    /400 .*only from the config file/,
  );
  const syslog = { type: 'syslog', url: logs.url.replace('http', 'tls'), ca: gateway.configFile };
  await expect(put('/export-targets/leak', syslog)).rejects.toThrow(/400 .*expected a certificate/);
});

test('a secret names the targets that use it, and is not overwritten unseen', async () => {
  await gateway.api('PUT', '/secrets/hook-key', { value: 'first-value', replaces: null });
  await put('/notification-targets/by-name', { url: `${hookUrl}/named`, secret: '${secret:hook-key}' });
  const [{ usedByTargets, updatedAt }] = await gateway.api('GET', '/secrets');
  expect(usedByTargets).toEqual(['by-name']);
  const replace = (replaces) => gateway.api('PUT', '/secrets/hook-key', { value: 'next-value', replaces });
  await expect(replace(null)).rejects.toThrow(/409 .*already a secret/);
  await replace(updatedAt);
  await expect(replace(updatedAt)).rejects.toThrow(/409 .*Someone has changed/);
});

test('targets outlive a new master key and a restart, and a removed one is sent nothing more', async () => {
  await gateway.api('POST', '/master-key/rotate');
  await gateway.stop();
  await gateway.start();
  await gateway.api('POST', '/notification-targets/pager/test');
  expect(JSON.parse(postsTo('/pager').at(-1).body).type).toBe('test');
  await until('the sink', async () => (await listed('export', 'siem')).waiting === 0);

  await gateway.api('DELETE', '/export-targets/siem');
  const received = logs.received['/services/collector/event'];
  const count = received.length;
  await put('/export-targets/siem', { type: 'webhook', url: `${logs.url}/hook` });
  await until('the removal', () => logs.received['/hook'].some(({ action }) => action === 'target.remove'));
  expect(logs.received['/hook'][0].position).toBe(0);
  expect(received).toHaveLength(count);
});

test('changes are on record with before and after, and no credential is in the log, the table or the API', async () => {
  const { events } = await gateway.api('GET', '/audit/events?action=target.set');
  expect(events.map(({ details }) => [details.before?.url, details.after.url])).toContainEqual([
    `${hookUrl}/gone`,
    `${hookUrl}/pager`,
  ]);
  const everything = JSON.stringify([
    logs.received['/hook'],
    await gateway.api('GET', '/notification-targets'),
    await query(gateway.databaseUrl, "SELECT encode(settings, 'escape') FROM targets"),
    gateway.run.stderr,
  ]);
  for (const credential of [KEY, HEC_TOKEN, 'slack-credential']) expect(everything).not.toContain(credential);
});

test('calls are downloaded as a spreadsheet in which no cell is a formula, or as lines', async () => {
  await (await gateway.connect('=1+1')).call('notes__append', { note: 'é' });
  const download = async (format) => {
    const response = await fetch(`${gateway.url}/api/v1/calls/export?tool=append&format=${format}`, {
      headers: { authorization: `Bearer ${gateway.adminToken}` },
    });
    return response.text();
  };
  expect((await download('csv')).split('\n')).toEqual([
    expect.stringMatching(/^id,time,actor,/),
    expect.stringContaining(",'=1+1,"),
    '',
  ]);
  expect(jsonLines(await download('jsonl'))).toMatchObject([{ actor: '=1+1', arguments: { note: 'é' } }]);
  expect(jsonLines(await download('ocsf'))).toMatchObject([{ class_name: 'API Activity' }]);
});
