import { randomBytes } from 'node:crypto';
import { SpanKind, trace } from '@opentelemetry/api';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { textOf } from '../support/clients.js';
import { startCluster } from '../support/cluster.js';
import { Fixture } from '../support/fixture.js';
import { ALLOW_ALL, gatewayForTest, until } from '../support/gateway.js';
import { openSession, Wire } from '../support/wire.js';
import { LIST_MODULES, scrape, startCollector } from './support.js';

/** As OTLP numbers them. */
const [SERVER, CLIENT, ERROR] = [2, 3, 2];
const STORED = 'planted-in-the-store-5b1e';
const fixtures = {
  old: new Fixture(),
  new: new Fixture({ era: 'modern' }),
  shared: new Fixture(),
  remote: new Fixture(),
};
let collector, remote, cluster, first, second, clientSdk;

const newContext = (flags = '01') => {
  const [traceId, spanId] = [16, 8].map((bytes) => randomBytes(bytes).toString('hex'));
  return { traceId, spanId, traceparent: `00-${traceId}-${spanId}-${flags}` };
};
const spansOf = (traceId, count) =>
  until(
    `${count} spans`,
    () => {
      const spans = collector.spans.filter((span) => span.traceId === traceId);
      return spans.length >= count && spans;
    },
    15_000,
  );
const metaAt = (server) => fixtures[server].callsTo('echo').at(-1).params._meta;

async function tracedRequest(wire, method, params, count = 2) {
  const { traceId, traceparent } = newContext();
  await wire.request(method, { ...params, _meta: { traceparent } });
  const spans = await spansOf(traceId, count);
  return {
    served: spans.find(({ kind }) => kind === SERVER),
    sent: spans.find(({ kind }) => kind === CLIENT),
  };
}

beforeAll(async () => {
  [collector, remote] = await Promise.all([startCollector(), fixtures.remote.listen()]);
  const servers = {
    old: fixtures.old.entry(),
    new: fixtures.new.entry(),
    shared: fixtures.shared.entry({ instances: 'shared' }),
    remote: { url: `${remote.url}?key=planted-in-the-url` },
  };
  const policy = { rules: [...ALLOW_ALL.rules, { id: 'no-wipes', effect: 'deny', tools: ['wipe'] }] };
  const env = {
    ...collector.env,
    OTEL_METRIC_EXPORT_INTERVAL: '500',
    OTEL_METRIC_EXPORT_TIMEOUT: '500',
    OTEL_EXPORTER_OTLP_HEADERS: 'x-tenant=blue',
  };
  cluster = await startCluster({ config: { servers, policy }, env });
  [first, second] = cluster.replicas;
  for (const [name, value] of Object.entries({ ...collector.env, OTEL_METRICS_EXPORTER: 'none' }))
    vi.stubEnv(name, value);
  (clientSdk = new NodeSDK({ serviceName: 'client', logRecordProcessors: [] })).start();
});

afterAll(async () => {
  await Promise.all([cluster?.dispose(), clientSdk?.shutdown()]);
  for (const part of [collector, remote]) part?.close();
  vi.unstubAllEnvs();
});

/** Calls under a span of the client's own, and checks each link from there to the server. */
async function expectOneTrace(client, server) {
  const own = trace.getTracer('client').startSpan('tools/call', { kind: SpanKind.CLIENT });
  const { traceId, spanId } = own.spanContext();
  const _meta = {
    traceparent: `00-${traceId}-${spanId}-01`,
    tracestate: 'vendor=1',
    baggage: 'user=dev',
    'example.com/kept': 1,
  };
  await client.callTool({ name: `${server}__echo`, arguments: {}, _meta });
  own.end();

  const spans = await spansOf(traceId, 3);
  const childOf = (parent) => spans.find(({ parentSpanId }) => parentSpanId === parent?.spanId);
  const root = spans.find(({ parentSpanId }) => !parentSpanId);
  const chain = [root, childOf(root), childOf(childOf(root))];
  expect(spans).toHaveLength(3);
  expect(chain.map(({ resource, kind, name }) => [resource['service.name'], kind, name])).toEqual([
    ['client', CLIENT, 'tools/call'],
    ['gatehouse', SERVER, 'tools/call echo'],
    ['gatehouse', CLIENT, 'tools/call echo'],
  ]);
  expect(metaAt(server)).toMatchObject({
    traceparent: `00-${traceId}-${chain[2].spanId}-01`,
    tracestate: 'vendor=1',
    'example.com/kept': 1,
  });
  expect(metaAt(server)).not.toHaveProperty('baggage');
  return chain;
}

test.each([
  ['v1', 'old', '2025-11-25', '2025-11-25'],
  ['v1', 'new', '2025-11-25', '2026-07-28'],
  ['modern', 'old', '2026-07-28', '2025-11-25'],
  ['modern', 'new', '2026-07-28', '2026-07-28'],
])('a %s client and the %s server share one trace with the gateway', async (kind, server, ...revisions) => {
  const client = await first.connect('dev', { kind });
  const [{ traceId }, served, sent] = await expectOneTrace(client, server);
  const [call] = (await first.calls()).slice(-1);
  const both = {
    'mcp.method.name': 'tools/call',
    'gen_ai.operation.name': 'execute_tool',
    'gen_ai.tool.name': 'echo',
    'gatehouse.server': server,
  };
  expect(call.traceId).toBe(traceId);
  expect(served.attributes).toEqual({
    ...both,
    ...(kind === 'v1' && { 'mcp.session.id': client.transport.sessionId }),
    'jsonrpc.request.id': expect.stringMatching(/^\d+$/),
    'mcp.protocol.version': revisions[0],
    'network.transport': 'tcp',
    'network.protocol.name': 'http',
    'gatehouse.call.id': call.id,
    'gatehouse.decision': 'allowed',
  });
  expect(sent.attributes).toEqual({
    ...both,
    'mcp.protocol.version': revisions[1],
    'network.transport': 'pipe',
  });
});

test.each(['v1', 'modern'])(
  'the trace of a %s client stays whole when one replica forwards to another',
  async (kind) => {
    const replicaOf = async (replica, token, server) =>
      (await expectOneTrace(await replica.connect('', { token, kind }), server))[1].resource[
        'service.instance.id'
      ];
    const tokens = [await cluster.userAt(0, `near-${kind}`), await cluster.userAt(1, `far-${kind}`)];
    // The shared process is on one replica, so one of these two borrows it from the other.
    const ids = [await replicaOf(first, tokens[0], 'shared'), await replicaOf(second, tokens[1], 'shared')];
    expect(ids[0]).not.toBe(ids[1]);
    expect(await replicaOf(first, tokens[1], 'old')).toBe(ids[1]);
  },
);

test('a call that comes with no usable context starts a trace, which its record names', async () => {
  const wire = await openSession(first, 'dev');
  for (const _meta of [undefined, { traceparent: 'nonsense' }, { traceparent: [7], tracestate: {} }]) {
    await wire.request('tools/call', { name: 'remote__echo', _meta });
    const [{ traceId }] = (await first.calls()).slice(-1);
    const [sent, served] = await spansOf(traceId, 2);
    expect(served.parentSpanId).toBeUndefined();
    expect(metaAt('remote')).toEqual({ traceparent: `00-${traceId}-${sent.spanId}-01` });
    expect(sent.attributes).toMatchObject({
      'server.address': '127.0.0.1',
      'server.port': Number(new URL(remote.url).port),
    });
  }
});

test("the HTTP request's context is a link, or the parent where _meta has none", async () => {
  const wire = new Wire(`${first.url}/mcp`, await first.token('dev'));
  const [inner, outer] = [newContext(), newContext()];
  const headers = { traceparent: outer.traceparent };
  await wire.modern('tools/list', { _meta: { traceparent: inner.traceparent } }, { headers });
  await wire.modern('server/discover', {}, { headers });
  expect(await spansOf(inner.traceId, 1)).toMatchObject([
    { name: 'tools/list', parentSpanId: inner.spanId, links: [{ spanId: outer.spanId }] },
  ]);
  expect(await spansOf(outer.traceId, 1)).toMatchObject([
    { name: 'server/discover', parentSpanId: outer.spanId, links: [] },
  ]);
});

test('a trace that the client does not sample is passed on, and not exported', async () => {
  const wire = await openSession(first, 'dev');
  const { traceId, traceparent } = newContext('00');
  await wire.request('tools/call', { name: 'old__echo', _meta: { traceparent } });
  await tracedRequest(wire, 'ping', {}, 1);
  expect(metaAt('old').traceparent).toMatch(new RegExp(`^00-${traceId}-\\w{16}-00$`));
  expect(collector.spans.filter((span) => span.traceId === traceId)).toEqual([]);
});

test('refusals and failures are marked by their type', async () => {
  const wire = await openSession(first, 'unlucky');
  const call = (name, args, count) => tracedRequest(wire, 'tools/call', { name, arguments: args }, count);
  expect(await call('old__wipe', {}, 1)).toMatchObject({
    served: {
      status: { code: ERROR },
      attributes: { 'gatehouse.decision': 'denied', 'gatehouse.reason': 'policy' },
    },
    sent: undefined,
  });
  const failed = {
    status: { code: ERROR },
    attributes: { 'error.type': '-5', 'rpc.response.status_code': '-5' },
  };
  expect(await call('old__raw', { member: '"error":{"code":-5,"message":"No"}' })).toMatchObject({
    served: failed,
    sent: failed,
  });
  expect(await call('old__crash', {})).toMatchObject({
    served: { attributes: { 'error.type': 'tool_error' } },
    sent: { status: { code: ERROR }, attributes: { 'error.type': 'closed' } },
  });
});

test('OTLP gets the metrics too, with the headers that the environment names', async () => {
  await (await first.connect('dev')).call('old__echo');
  const latest = (name) => collector.metrics.findLast((metric) => metric.name === name);
  await until('metrics', () => latest('mcp.client.operation.duration') && latest('gatehouse.decisions'));
  for (const side of ['server', 'client']) {
    const { unit, histogram } = latest(`mcp.${side}.operation.duration`);
    expect(unit).toBe('s');
    expect(histogram.dataPoints[0].explicitBounds).toEqual([
      0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300,
    ]);
  }
  expect(latest('gatehouse.decisions').sum.isMonotonic).toBe(true);
  expect(latest('gatehouse.audit.commit.duration').histogram.dataPoints[0].count).toBeGreaterThan(0);
  expect(latest('gatehouse.audit.sealing.lag').gauge.dataPoints).toHaveLength(1);
  expect(collector.headers).toContainEqual(expect.objectContaining({ 'x-tenant': 'blue' }));
});

test('no payload, secret or made-up name is in a span or a metric', async () => {
  await first.api('PUT', '/secrets/key', { value: STORED });
  await first.api('POST', '/servers', {
    name: 'keyed',
    entry: { url: remote.url, headers: { 'x-key': '${secret:key}' } },
  });
  await first.settled();
  const wire = await openSession(first, 'planted-user');
  const raw = (member) => ['tools/call', { name: 'old__raw', arguments: { member } }];
  const requests = [
    ['tools/call', { name: 'keyed__echo', arguments: { planted: 'planted-argument', stored: STORED } }],
    raw('"result":{"content":[{"type":"text","text":"planted-result"}],"isError":true}'),
    raw('"error":{"code":-32603,"message":"planted-error","data":"planted-data"}'),
    ['tools/call', { name: 'old__strict', arguments: { count: 'planted-invalid' } }],
    ['tools/call', { name: 'old__planted-tool' }],
    ['prompts/get', { name: 'old__greet', arguments: { who: 'planted-prompt-argument' } }],
    ['prompts/get', { name: 'planted-server__planted-prompt' }],
    ['resources/read', { uri: 'gatehouse://old/page://fixture/planted-uri' }],
    ['planted/method', {}],
  ];
  const names = [];
  for (const request of requests) names.push((await tracedRequest(wire, ...request, 1)).served?.name);
  expect(remote.requests.at(-1).headers['x-key']).toBe(STORED);
  await until('the last of them', () =>
    collector.bodies.some((body) => body.includes('resourceMetrics') && body.includes('unknown-method')),
  );

  expect(names.slice(4)).toEqual([
    'tools/call',
    'prompts/get greet',
    'prompts/get',
    'resources/read',
    '_OTHER',
  ]);
  const exported = [...collector.bodies, (await scrape(first)).page].join('\n');
  expect(exported).toContain('gatehouse_server="keyed"');
  expect(exported.match(/planted.{0,30}/g)).toBeNull();
  for (const token of [wire.token, cluster.adminToken]) expect(exported).not.toContain(token);
});

test('a shutdown exports what is left, and a silent collector holds up neither calls nor the shutdown', async () => {
  const own = await startCollector();
  onTestFinished(own.close);
  const config = { servers: { old: fixtures.old.entry() }, policy: ALLOW_ALL };
  const gateway = await gatewayForTest({
    config,
    env: { ...own.env, ...LIST_MODULES, OTEL_BSP_SCHEDULE_DELAY: '600000', OTEL_SERVICE_NAME: 'edge' },
  });
  await (await gateway.connect('dev')).call('old__echo');
  expect(own.bodies).toEqual([]);
  expect(await gateway.stop()).toBe(0);
  expect(gateway.run.stderr).toMatch(/Loaded: .*@opentelemetry\/sdk-node/);
  expect(own.spans).toContainEqual(
    expect.objectContaining({
      name: 'tools/call echo',
      resource: expect.objectContaining({ 'service.name': 'edge' }),
    }),
  );
  expect(own.metrics.map(({ name }) => name)).toContain('mcp.server.operation.duration');

  Object.assign(own, { isSilent: true, bodies: [] });
  await gateway.start({
    env: {
      OTEL_BSP_SCHEDULE_DELAY: '1',
      OTEL_EXPORTER_OTLP_TIMEOUT: '600000',
      OTEL_BSP_EXPORT_TIMEOUT: '600000',
    },
  });
  const client = await gateway.connect('dev');
  await until('an export that hangs', () => own.bodies.length > 0);
  expect(textOf(await client.call('old__echo', { still: 'served' }))).toContain('served');
  expect(await gateway.stop()).toBe(0);
  expect(gateway.run.stderr).toContain('the collector did not answer in time');
});
