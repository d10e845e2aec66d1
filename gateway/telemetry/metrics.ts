import { PRODUCT } from '../../core/config/product.js';
import type { Limits } from '../../core/config/schema.js';
import type { ServerStatus } from '../../core/model/api.js';
import type { Metric, ReadMetric } from '../../core/telemetry/exposition.js';
import type { Histogram, Point } from '../../core/telemetry/instruments.js';
import type { Parts } from '../parts.js';
import { SERVER_LABEL } from './conventions.js';
import type { StoredState } from './stored-state.js';

/** What is looked up once for each collection. */
export interface Sample {
  readonly stored: StoredState | undefined;
  readonly servers: readonly ServerStatus[];
}

type Read = ReadMetric<Sample>['read'];

const gauge = (name: string, help: string, read: Read, unit?: 's' | 'By'): Metric<Sample> => ({
  type: 'gauge',
  name,
  help,
  read,
  unit,
});
const counter = (name: string, help: string, read: Read, unit?: 's'): Metric<Sample> => ({
  type: 'counter',
  name,
  help,
  read,
  unit,
});
const durations = (name: string, help: string, histogram: Histogram): Metric<Sample> => ({
  type: 'histogram',
  name,
  help,
  histogram,
  unit: 's',
});

const by = (label: string, values: Readonly<Record<string, number>>): Point[] =>
  Object.entries(values).map(([name, value]) => ({ labels: { [label]: name }, value }));
const byServer =
  (read: (server: ServerStatus) => number): Read =>
  ({ servers }) =>
    servers.map((server) => ({ labels: { [SERVER_LABEL]: server.name }, value: read(server) }));

/** Every metric, for `/metrics` and for OTLP alike. */
export function metricsOf(parts: Parts, limits: Limits): Metric<Sample>[] {
  return [
    ...callMetrics(parts),
    ...auditMetrics(parts),
    ...serverMetrics(),
    ...loadMetrics(parts, limits),
    ...processMetrics(parts),
  ];
}

function callMetrics({ methods: { observer }, legacy, pool }: Parts): Metric<Sample>[] {
  return [
    durations('mcp.server.operation.duration', "From a client's request to its answer.", observer.served),
    durations(
      'mcp.client.operation.duration',
      'From sending a request to a server to its answer.',
      observer.sent,
    ),
    durations('mcp.server.session.duration', "How long clients' sessions lasted.", legacy.sessions.lifetimes),
    durations('mcp.client.session.duration', 'How long instances of servers lasted.', pool.lifetimes),
    counter(
      'gatehouse.decisions',
      'Requests that were allowed, denied or left pending.',
      () => observer.decisions.points,
    ),
    gauge(
      'gatehouse.approvals.pending',
      'Confirmations and approvals that wait for a person.',
      ({ stored }) => stored?.approvals,
    ),
    gauge('gatehouse.alerts.open', 'Alerts that no admin has resolved.', ({ stored }) => stored?.alerts),
  ];
}

function auditMetrics({ audit: { journal, background } }: Parts): Metric<Sample>[] {
  const sinkLags = ({ events, cursors }: StoredState): Point[] =>
    Object.keys(background.sinks.settings).map((sink) => ({
      labels: { sink },
      value: events - (cursors?.[`sink:${sink}`] ?? 0),
    }));
  return [
    durations(
      'gatehouse.audit.commit.duration',
      'Writing one batch of audit events to disk.',
      journal.commitTimes,
    ),
    counter(
      'gatehouse.audit.commit.failures',
      'Batches of audit events that could not be written.',
      () => journal.failures,
    ),
    gauge('gatehouse.audit.queue', 'Audit events that wait for their commit.', () => journal.waiting),
    gauge(
      'gatehouse.audit.sealing.lag',
      'Age of the oldest event that is on disk but not sealed.',
      ({ stored }) => stored?.sealingLagSeconds,
      's',
    ),
    gauge(
      'gatehouse.audit.unsigned',
      'Events in the log that no checkpoint covers.',
      ({ stored }) => stored && stored.events - stored.signed,
    ),
    gauge(
      'gatehouse.audit.sink.backlog',
      'Events that a sink has not taken yet.',
      ({ stored }) => stored && sinkLags(stored),
    ),
  ];
}

function serverMetrics(): Metric<Sample>[] {
  const sandboxes: Read = ({ servers }) => {
    const running = { docker: 0, namespaces: 0, none: 0 };
    for (const { sandbox, instances } of servers) if (sandbox) running[sandbox] += instances;
    return by('kind', running);
  };
  return [
    gauge(
      'gatehouse.server.ready',
      '1 if the server can be called.',
      byServer(({ state }) => Number(state === 'ready')),
    ),
    gauge(
      'gatehouse.server.failed',
      '1 if the server could not be set up.',
      byServer(({ state }) => Number(state === 'failed')),
    ),
    gauge(
      'gatehouse.server.instances',
      'Running processes of a server, or open connections to it.',
      byServer(({ instances }) => instances),
    ),
    gauge(
      'gatehouse.server.held_tools',
      'Tools that are held until an admin accepts them.',
      byServer(({ held }) => held),
    ),
    gauge('gatehouse.sandboxes', 'Running instances, by how they are confined.', sandboxes),
  ];
}

function loadMetrics({ inFlight, intake, legacy, pool }: Parts, limits: Limits): Metric<Sample>[] {
  return [
    gauge('gatehouse.calls.active', 'Calls under way.', () => inFlight.size),
    gauge('gatehouse.requests.active', 'MCP requests held in memory.', () => intake.total.requests),
    counter('gatehouse.requests.shed', 'MCP requests turned away unread, at a cap.', () => intake.turnedAway),
    gauge('gatehouse.capacity.used', 'What is in use of each limit that all users share.', () =>
      by('limit', {
        sessions: legacy.sessions.size,
        instances: pool.size,
        requestMb: intake.total.bytes / 2 ** 20,
      }),
    ),
    gauge('gatehouse.capacity.limit', 'The value of each limit that all users share.', () =>
      by('limit', { sessions: limits.sessions, instances: limits.instances, requestMb: limits.requestMb }),
    ),
    gauge(
      'gatehouse.jobs.waiting',
      'Background work that is owed.',
      ({ stored }) =>
        stored &&
        by('queue', {
          scores: stored.scoresDue,
          'start-tests': stored.testsDue,
          webhooks: stored.deliveries,
        }),
    ),
  ];
}

function processMetrics({ replicas }: Parts): Metric<Sample>[] {
  const cpuSeconds: Read = () => {
    const { user, system } = process.cpuUsage();
    return by('cpu.mode', { user: user / 1e6, system: system / 1e6 });
  };
  return [
    gauge('gatehouse.build.info', 'Always 1.', () => by('version', { [PRODUCT.version]: 1 })),
    gauge('gatehouse.database.up', '1 if the database answered this collection.', ({ stored }) =>
      Number(stored !== undefined),
    ),
    gauge('gatehouse.replicas', 'Replicas that this one knows of, itself included.', () => replicas.count),
    gauge('process.memory.usage', 'Resident memory.', () => process.memoryUsage.rss(), 'By'),
    gauge('process.uptime', 'Time since the start.', () => process.uptime(), 's'),
    counter('process.cpu.time', 'Processor time used.', cpuSeconds, 's'),
  ];
}
