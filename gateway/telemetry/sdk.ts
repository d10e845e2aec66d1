import { context, diag, DiagLogLevel, type Meter, metrics, trace } from '@opentelemetry/api';
import { core, NodeSDK, resources } from '@opentelemetry/sdk-node';
import type { Logger } from 'pino';
import { settlesWithin } from '../../core/async/deadline.js';
import { PRODUCT } from '../../core/config/product.js';
import { messageOf } from '../../core/model/errors.js';
import { type Metric, pointsOf } from '../../core/telemetry/exposition.js';
import { Tracing } from './tracing.js';

const SERVICE = 'gatehouse';
const FLUSH_DEADLINE_MS = 3000;
const FAILURE_LOG_GAP_MS = 60_000;

export interface SdkOptions<Sample> {
  readonly table: readonly Metric<Sample>[];
  readonly sample: () => Promise<Sample>;
  readonly instanceId: string;
  readonly log: Logger;
}

export interface RunningSdk {
  /** Absent where spans would go nowhere. */
  readonly tracing: Tracing | undefined;
  stop(): Promise<void>;
}

/** The SDK reads the OTEL_* variables by itself. */
export function startSdk<Sample>({ table, sample, instanceId, log }: SdkOptions<Sample>): RunningSdk {
  reportTo(log);
  const identity = {
    'service.name': SERVICE,
    'service.version': PRODUCT.version,
    'service.instance.id': instanceId,
  };
  const sdk = new NodeSDK({
    resource: resources.defaultResource().merge(resources.resourceFromAttributes(identity)),
    logRecordProcessors: [],
  });
  sdk.start();
  // Contexts are passed by hand: following them through every promise would slow the whole process.
  context.disable();
  // What it warns of at the start is a wrong variable. Later it could be a caller's text, at every call.
  if (!core.getStringFromEnv('OTEL_LOG_LEVEL')) diag.disable();
  exportMetrics(metrics.getMeter(SERVICE, PRODUCT.version), table, sample);

  const tracer = trace.getTracer(SERVICE, PRODUCT.version);
  // With no exporter, a span has no ids. This one is never ended, and so never sent.
  const isTracing = trace.isSpanContextValid(tracer.startSpan('').spanContext());
  return {
    tracing: isTracing ? new Tracing(tracer) : undefined,
    async stop() {
      if (!(await settlesWithin(sdk.shutdown().catch(core.globalErrorHandler), FLUSH_DEADLINE_MS)))
        log.warn('The last telemetry was not exported: the collector did not answer in time');
    },
  };
}

function reportTo(log: Logger): void {
  const warn = (message: string): void => log.warn(`OpenTelemetry: ${message}`);
  if (!core.getStringFromEnv('OTEL_LOG_LEVEL'))
    diag.setLogger({ error: warn, warn, info: warn, debug: warn, verbose: warn }, DiagLogLevel.WARN);
  let loggedAt = -Infinity;
  core.setGlobalErrorHandler((error) => {
    if (performance.now() - loggedAt < FAILURE_LOG_GAP_MS) return;
    loggedAt = performance.now();
    log.warn(`Telemetry could not be exported: ${messageOf(error)}`);
  });
}

function exportMetrics<Sample>(
  meter: Meter,
  table: readonly Metric<Sample>[],
  sample: () => Promise<Sample>,
): void {
  const observed = table.flatMap((metric) => {
    const options = { description: metric.help, unit: metric.unit };
    if (metric.type === 'histogram') {
      const advice = { explicitBucketBoundaries: [...metric.histogram.bounds] };
      metric.histogram.mirror = meter.createHistogram(metric.name, { ...options, advice });
      return [];
    }
    const create = metric.type === 'counter' ? 'createObservableCounter' : 'createObservableGauge';
    return { metric, instrument: meter[create](metric.name, options) };
  });
  meter.addBatchObservableCallback(
    async (result) => {
      const now = await sample();
      for (const { metric, instrument } of observed)
        for (const { value, labels } of pointsOf(metric, now)) result.observe(instrument, value, labels);
    },
    observed.map(({ instrument }) => instrument),
  );
}
