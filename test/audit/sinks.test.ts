import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { opensslAvailable } from '../sandbox/listeners.js';
import { dumpTables } from '../support/database.js';
import { scratchFolder, startGateway } from '../support/gateway.js';
import { clientOf, POLICY, tamper, witnessServer } from './harness.js';
import { HEC_TOKEN, httpReceiver, syslogReceiver } from './receivers.js';

const SYSLOG_LINE = /^<(?:108|110)>1 \d{4}-\d\d-\d\dT[\d:.]{12}Z [!-~]+ gatehouse - [!-~]{1,32} - ([ -~]+)$/;
const folder = await scratchFolder();
const [key, cert, file] = ['key.pem', 'cert.pem', 'kept/checkpoints'].map((name) => join(folder, name));
let gateway, http, syslog, secureSyslog;

beforeAll(async () => {
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=sink -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
  [http, syslog] = [await httpReceiver(), await syslogReceiver()];
  secureSyslog = await syslogReceiver({ key: await readFile(key), cert: await readFile(cert) });
  const sinks = {
    hook: { type: 'webhook', url: `${http.url}/hook`, payloads: true },
    splunk: {
      type: 'splunk',
      url: `${http.url}/services/collector/event`,
      headers: { Authorization: 'Splunk ${env:HEC}' },
    },
    otlp: { type: 'otlp', url: `${http.url}/v1/logs`, format: 'ocsf' },
    syslog: { type: 'syslog', url: syslog.url },
    secure: { type: 'syslog', url: secureSyslog.url, ca: cert },
    untrusted: { type: 'syslog', url: secureSyslog.url },
  };
  const checkpoints = { file, url: `${http.url}/checkpoints`, everySeconds: 0.2 };
  const config = { policy: POLICY, servers: { tools: witnessServer() }, audit: { sinks, checkpoints } };
  gateway = await startGateway({ folder, config, env: { HEC: HEC_TOKEN } });
});
afterAll(async () => {
  await gateway?.dispose();
  for (const receiver of [http, syslog, secureSyslog]) receiver?.close();
});

const status = () => gateway.api('GET', '/audit/status');
const fromSyslog = ({ lines }) => lines.map((line) => JSON.parse(SYSLOG_LINE.exec(line)[1]));

async function callAs(user, ...calls) {
  const client = await clientOf(gateway, user);
  for (const [name, args] of calls) await client.call(name, args).catch(() => undefined);
  await client.close();
}

async function expectEveryEventEverywhere() {
  const { events: count } = await status();
  const all = Array.from({ length: count }, (_, position) => position);
  const got = () =>
    [
      ...['/hook', '/services/collector/event', '/v1/logs'].map((path) => http.received[path]),
      fromSyslog(syslog),
      fromSyslog(secureSyslog),
    ].map((events) =>
      [...new Set(events.map(({ position, metadata }) => position ?? metadata.sequence))].slice(0, count),
    );
  await expect.poll(got).toEqual(Array(5).fill(all));
}

test.skipIf(!opensslAvailable)(
  'each kind of sink gets every event in order, and payloads only where asked for',
  async () => {
    await callAs(
      'buyer',
      ['tools__echo', { text: 'in the payload', password: 'pl4nted' }],
      ['two\n<0>1 lines é', {}],
    );
    await expectEveryEventEverywhere();

    const { '/hook': hook, ...others } = http.received;
    expect(hook.find(({ action }) => action === 'call.allowed')).toMatchObject({
      actor: 'buyer',
      server: 'tools',
      details: { tool: 'echo', payload: '{"text":"in the payload","password":"[redacted]"}' },
    });
    expect(hook).toContainEqual(
      expect.objectContaining({ action: 'audit.exported', details: { sink: 'hook', payloads: true } }),
    );
    expect(JSON.stringify([others, syslog.lines])).not.toContain('in the payload');
    expect(fromSyslog(syslog).find(({ action }) => action === 'call.denied').details.tool).toBe(
      'two\n<0>1 lines é',
    );
    expect(others['/v1/logs']).toContainEqual(
      expect.objectContaining({ class_uid: 6003, status_code: 'ok' }),
    );
    expect((await status()).sinks.at(-1)).toMatchObject({
      name: 'untrusted',
      delivered: 0,
      error: expect.stringContaining('certificate'),
    });
  },
);

test.skipIf(!opensslAvailable)('records that an OTLP receiver rejects are named in the log', async () => {
  http.otlpAnswer = { partialSuccess: { rejectedLogRecords: '2' } };
  await callAs('buyer', ['tools__echo', {}]);
  await expect.poll(() => gateway.run.stderr).toContain('The audit sink otlp rejected 2 of the events');
  http.otlpAnswer = {};
});

test.skipIf(!opensslAvailable)(
  'a sink that is down or silent holds up no call and loses nothing, across a restart',
  async () => {
    [http.state, syslog.state] = ['down', 'down'];
    await callAs('seller', ['tools__echo', {}]);
    await expect
      .poll(async () => (await status()).sinks.slice(0, 4).every(({ error, behind }) => error && behind > 0))
      .toBe(true);
    expect(await gateway.cli(['audit', 'status'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('HTTP 503'),
    });

    http.state = 'silent';
    await expect.poll(() => http.held).toBeGreaterThan(2);
    await callAs('tester', ['tools__echo', {}]);
    expect(await gateway.calls({ actor: 'tester' })).toMatchObject([{ outcome: 'ok' }]);
    expect(gateway.run.stderr + (await dumpTables(gateway.databaseUrl))).not.toContain(HEC_TOKEN);

    [http.state, syslog.state] = ['up', 'up'];
    await gateway.stop();
    await gateway.start();
    await expectEveryEventEverywhere();
  },
);

test.skipIf(!opensslAvailable)(
  'checkpoints reach a file and a webhook, and show a rollback that happened while the gateway was down',
  async () => {
    const { checkpoint, events } = await status();
    await expect
      .poll(() => http.received['/checkpoints'].some((note) => Number(note.split('\n')[1]) >= events))
      .toBe(true);
    await callAs('visitor', ['tools__echo', {}]);
    expect((await gateway.cli(['audit', 'verify', '--checkpoint', file])).code).toBe(0);

    await gateway.stop();
    await tamper(
      gateway.databaseUrl,
      `DELETE FROM audit_events WHERE position >= ${events}; DELETE FROM calls WHERE events[1] >= ${events};
     DELETE FROM audit_checkpoints WHERE size > ${checkpoint.split('\n')[1]}`,
    );
    const kept = await readFile(file, 'utf8');
    await gateway.start();
    await expect
      .poll(async () => (await status()).problems)
      .toEqual([expect.stringContaining('rolled back')]);
    expect(await readFile(file, 'utf8')).toBe(kept);
    expect(await gateway.cli(['audit', 'verify', '--checkpoint', file])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('rolled back'),
    });
  },
);
