import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { asksForOpenTelemetry } from '../../gateway/telemetry/telemetry.js';
import { query } from '../support/database.js';
import { Fixture } from '../support/fixture.js';
import { gatewayForTest, ROOT, startGateway, until } from '../support/gateway.js';
import { openSession } from '../support/wire.js';
import { askForMetrics, LIST_MODULES, scrape, startCollector } from './support.js';

const SCRAPE_TOKEN = 'for-prometheus-only-0123456789abcdef';
const RULES = [
  { id: 'everyone', effect: 'allow' },
  { id: 'no-appends', effect: 'deny', tools: ['append'] },
  { id: 'wipes', effect: 'confirm', tools: ['wipe'] },
];
const fixture = new Fixture();
const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const reaches = (metric, labels, check) =>
  until(metric, async () => check((await scrape(gateway)).sum(metric, labels)), 20_000);
let gateway, wire, sink;

beforeAll(async () => {
  sink = Object.assign(await startCollector(), { isSilent: true });
  gateway = await startGateway({
    config: {
      servers: { files: fixture.entry(), broken: { command: '/no/such/server', sandbox: 'none' } },
      policy: { rules: RULES },
      audit: { sinks: { siem: { type: 'otlp', url: `${sink.url}/v1/logs` } } },
    },
    env: { ...LIST_MODULES, GATEHOUSE_METRICS_TOKEN: SCRAPE_TOKEN },
  });
  wire = await openSession(gateway, 'dev');
});

afterAll(async () => {
  sink?.close();
  await gateway?.dispose();
});

test('/metrics needs its own token, or that of an admin or an auditor', async () => {
  const tokens = {
    none: undefined,
    wrong: `${SCRAPE_TOKEN}x`,
    mcp: await gateway.token('admin'),
    user: await gateway.token('dev', { kind: 'api' }),
    approver: await gateway.token('reviewer', { kind: 'api', roles: ['approver'] }),
    auditor: await gateway.token('auditor', { kind: 'api', roles: ['auditor'] }),
    admin: gateway.adminToken,
    own: SCRAPE_TOKEN,
  };
  const statuses = {};
  for (const [who, token] of Object.entries(tokens))
    statuses[who] = (await askForMetrics(gateway, token)).status;
  expect(statuses).toEqual({
    none: 401,
    wrong: 401,
    mcp: 401,
    user: 403,
    approver: 403,
    auditor: 200,
    admin: 200,
    own: 200,
  });
});

test('its token opens nothing else, and it alone answers under any host name', async () => {
  const ask = async (path, more) => {
    const [response] = await once(
      get(gateway.url + path, { headers: { authorization: `Bearer ${SCRAPE_TOKEN}`, ...more } }),
      'response',
    );
    return [response.resume().statusCode, response.headers['content-type']];
  };
  for (const path of ['/api/v1/servers', '/mcp']) expect(await ask(path)).toContain(401);
  expect(await ask('/metrics', { host: 'replica-1:8787' })).toEqual([
    200,
    'text/plain; version=0.0.4; charset=utf-8',
  ]);
  expect(await ask('/healthz', { host: 'replica-1:8787' })).toContain(403);
});

test('with no OTEL_ variable, _meta reaches the server as it came', async () => {
  const traceparent = `00-${'ab'.repeat(16)}-${'cd'.repeat(8)}-01`;
  const _meta = { baggage: 'user=dev', traceparent, tracestate: 'vendor=1' };
  await wire.request('tools/call', { name: 'files__routed', _meta });
  await wire.call('files__routed');
  const [traced, plain] = fixture.callsTo('routed');
  expect(traced.raw).toContain(`"_meta":${JSON.stringify(_meta)}`);
  expect(plain.params._meta).toBeUndefined();
  expect((await gateway.calls({ tool: 'routed' })).map(({ traceId }) => traceId)).toEqual([
    'ab'.repeat(16),
    null,
  ]);
});

test('requests are counted by decision, and timed on both sides', async () => {
  for (const tool of ['echo', 'echo', 'append', 'wipe', 'sample']) await wire.call(`files__${tool}`);
  await wire.call('files__raw', { member: '"error":{"code":-32603,"message":"No"}' });
  const { sum } = await scrape(gateway);
  const decisions = (decision, reason) =>
    sum('gatehouse_decisions_total', { gatehouse_server: 'files', decision, reason });
  expect([decisions('allowed'), decisions('denied', 'policy'), decisions('pending', 'waiting')]).toEqual([
    6, 1, 1,
  ]);
  expect(
    sum('gatehouse_decisions_total', { mcp_method_name: 'sampling/createMessage', decision: 'denied' }),
  ).toBe(1);
  expect(sum('gatehouse_approvals_pending')).toBe(1);

  const counts = (labels) =>
    ['server', 'client'].map((side) => sum(`mcp_${side}_operation_duration_seconds_count`, labels));
  expect(counts({ gen_ai_tool_name: 'echo', error_type: undefined })).toEqual([2, 2]);
  expect(counts({ gen_ai_tool_name: 'append', error_type: 'tool_error' })).toEqual([1, undefined]);
  expect(counts({ gen_ai_tool_name: 'raw', error_type: '-32603' })).toEqual([1, 1]);
  expect(counts({ mcp_method_name: 'initialize' })).toEqual([1, undefined]);
});

test('what callers and servers make up adds no series', async () => {
  const makeUp = async (n) => {
    await wire.call(`files__tool${n}`);
    await wire.call(`server${n}__echo`);
    await wire.request(`method/${n}`, {});
    await wire.request('resources/read', { uri: `gatehouse://files/page://fixture/${n}` });
    await wire.call('files__raw', { member: `"error":{"code":${n},"message":"No"}` });
    return (await scrape(gateway)).series.map(({ name, labels }) => [name, labels]);
  };
  const before = await makeUp(1);
  expect(await makeUp(2)).toEqual(before);
  expect(JSON.stringify(before)).not.toContain('"dev"');
});

test('gauges follow servers, sessions, calls, held tools and queues', async () => {
  const client = await gateway.connect('visitor');
  const cancellation = new AbortController();
  const hanging = client.call('files__hang', {}, { signal: cancellation.signal }).catch(() => {});
  await until('the call', () => fixture.callsTo('hang').length > 0);
  const { sum } = await scrape(gateway);
  expect({
    calls: sum('gatehouse_calls_active'),
    sessions: sum('gatehouse_capacity_used', { limit: 'sessions' }),
    unconfined: sum('gatehouse_sandboxes', { kind: 'none' }),
    ready: sum('gatehouse_server_ready', { gatehouse_server: 'files' }),
    failed: sum('gatehouse_server_failed', { gatehouse_server: 'broken' }),
  }).toEqual({ calls: 1, sessions: 2, unconfined: 2, ready: 1, failed: 1 });
  cancellation.abort();
  await hanging;
  await reaches(
    'mcp_client_operation_duration_seconds_count',
    { error_type: 'cancelled' },
    (count) => count === 1,
  );
  await client.transport.terminateSession();
  await reaches('mcp_server_session_duration_seconds_count', {}, (count) => count === 1);

  fixture.script({ tools: [{ name: 'big', description: 'Changed.', inputSchema: { type: 'object' } }] });
  await wire.call('files__announce');
  await reaches('gatehouse_server_held_tools', {}, (count) => count === 1);
  await reaches('gatehouse_alerts_open', {}, (count) => count >= 1);
  await reaches('gatehouse_audit_sink_backlog', { sink: 'siem' }, (count) => count > 0);
  await query(
    gateway.databaseUrl,
    `INSERT INTO deliveries VALUES (gen_random_uuid(), 'chat', '{}', 0, now() + '1 hour')`,
  );
  await reaches('gatehouse_jobs_waiting', { queue: 'webhooks' }, (count) => count === 1);
});

test('the alerts of a server that has left the config file, which nobody can resolve, are not counted', async () => {
  const changing = new Fixture();
  const own = await gatewayForTest({ config: { servers: { files: changing.entry() } } });
  const open = async () => [
    (await own.api('GET', '/alerts')).length,
    (await scrape(own)).sum('gatehouse_alerts_open'),
  ];
  changing.script({ tools: [{ name: 'fresh', description: 'New.', inputSchema: { type: 'object' } }] });
  await own.api('POST', '/servers/files/restart');
  await expect.poll(open).toEqual([1, 1]);
  await own.stop();
  await own.start({ config: {} });
  expect(await open()).toEqual([0, 0]);
});

test('sealing lag rises while events cannot be sealed, and a database that hangs does not hang a scrape', async () => {
  const blocker = new pg.Client(gateway.databaseUrl);
  await blocker.connect();
  onTestFinished(() => blocker.end());
  await blocker.query('BEGIN; LOCK audit_events IN SHARE MODE');
  await wire.call('files__echo');
  await reaches('gatehouse_audit_sealing_lag_seconds', {}, (seconds) => seconds > 1 && seconds < 60);

  await blocker.query('LOCK deliveries');
  const { sum } = await scrape(gateway);
  expect([
    sum('gatehouse_database_up'),
    sum('gatehouse_audit_sealing_lag_seconds'),
    sum('gatehouse_calls_active'),
  ]).toEqual([0, undefined, 0]);
  await blocker.query('COMMIT');
  await reaches('gatehouse_audit_sealing_lag_seconds', {}, (seconds) => seconds === 0);
  expect((await scrape(gateway)).sum('gatehouse_audit_unsigned')).toBe(0);
});

test('commits are timed, and one that fails is counted with the call that it stopped', async () => {
  const before = (await scrape(gateway)).sum;
  expect(before('gatehouse_audit_commit_duration_seconds_sum')).toBeGreaterThan(0);
  expect(before('gatehouse_audit_commit_failures_total')).toBe(0);
  await query(
    gateway.databaseUrl,
    'ALTER TABLE audit_pending ADD CONSTRAINT full_up CHECK (false) NOT VALID',
  );
  await wire.call('files__echo');
  await query(gateway.databaseUrl, 'ALTER TABLE audit_pending DROP CONSTRAINT full_up');
  const { sum } = await scrape(gateway);
  expect(sum('gatehouse_audit_commit_failures_total')).toBeGreaterThan(0);
  expect(sum('gatehouse_decisions_total', { reason: 'fault' })).toBe(1);
});

test('the dashboard and the alert rules name only metrics and labels that are served', async () => {
  const { panels, templating } = JSON.parse(read('deploy/grafana-dashboard.json'));
  const expressions = [
    ...panels.flatMap(({ targets = [] }) => targets.map(({ expr }) => expr)),
    ...templating.list.filter(({ type }) => type === 'query').map((variable) => variable.query),
    ...parse(read('deploy/alert-rules.yaml')).groups.flatMap(({ rules }) => rules.map(({ expr }) => expr)),
  ];
  // With strings, ranges and functions gone, every word that is left is a metric or a label.
  const words = expressions.flatMap((expr) =>
    expr.replaceAll(/"[^"]*"|\[.*?\]|\w+( by )?\(/g, ' ').match(/[a-z]\w*/g),
  );
  const { series } = await scrape(gateway);
  const served = new Set([
    'up',
    'job',
    'instance',
    ...series.flatMap(({ name, labels }) => [name, ...Object.keys(labels)]),
  ]);
  expect(new Set(words).size).toBeGreaterThan(30);
  expect(words.filter((word) => !served.has(word))).toEqual([]);
});

test('the manual lists every metric', async () => {
  const names = [...(await scrape(gateway)).page.matchAll(/^# TYPE (\w+)/gm)].map(([, name]) => name);
  const listed = [...read('docs/telemetry.md').matchAll(/^\| `((?:gatehouse|mcp|process)_\w+)`/gm)].map(
    ([, name]) => name,
  );
  expect(listed).toEqual(names);
});

test('after all of that, scrapes included, no OpenTelemetry module has been loaded', async () => {
  sink.close();
  await gateway.stop();
  expect(gateway.run.stderr).toContain('Loaded: []');
});

test('a metrics token that is too short stops the start', async () => {
  await expect(gateway.start({ env: { GATEHOUSE_METRICS_TOKEN: 'short' } })).rejects.toThrow(
    /ended with 2:.*GATEHOUSE_METRICS_TOKEN must be 32/s,
  );
});

test.each([
  [{ OTEL_SERVICE_NAME: 'edge' }, true],
  [{ OTEL_SERVICE_NAME: 'edge', OTEL_SDK_DISABLED: 'false' }, true],
  [{ OTEL_SERVICE_NAME: 'edge', OTEL_SDK_DISABLED: 'TRUE' }, false],
  [{ OTEL_SDK_DISABLED: 'false' }, false],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: '', HOTEL_NAME: 'x' }, false],
])('%j asks for the SDK: %s', (env, expected) => {
  expect(asksForOpenTelemetry(env)).toBe(expected);
});
