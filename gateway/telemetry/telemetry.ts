import { ForbiddenError, InputError } from '../../core/model/errors.js';
import { exposition, EXPOSITION_TYPE, type Metric } from '../../core/telemetry/exposition.js';
import { type ApiRoute, apiRoute } from '../api/route.js';
import { bearerOf, hashOf } from '../identity/principal.js';
import type { GatewayOptions, Parts } from '../parts.js';
import { statusOf } from '../servers/status.js';
import { metricsOf, type Sample } from './metrics.js';
import type { RunningSdk } from './sdk.js';
import { storedStateReader } from './stored-state.js';

const TOKEN = /^[!-~]{32,}$/;

/** Serves `/metrics`, and runs the OpenTelemetry SDK where the environment asks for it. */
export class Telemetry {
  private readonly table: readonly Metric<Sample>[];
  private readonly sample: () => Promise<Sample>;
  private readonly scrapeTokenHash: string | undefined;
  private sdk: RunningSdk | undefined;

  constructor(
    private readonly options: GatewayOptions,
    private readonly parts: Parts,
  ) {
    const readStored = storedStateReader(options.database.pool);
    this.table = metricsOf(parts, options.config.limits);
    this.sample = async () => ({ stored: await readStored(), servers: parts.registry.all().map(statusOf) });
    const token = options.env.GATEHOUSE_METRICS_TOKEN?.trim();
    if (token && !TOKEN.test(token))
      throw new InputError('GATEHOUSE_METRICS_TOKEN must be 32 or more ASCII characters, with no spaces.');
    this.scrapeTokenHash = token ? hashOf(token) : undefined;
  }

  /** An auditor's token reads every payload, so Prometheus can have one that reads nothing else. */
  get route(): ApiRoute {
    return apiRoute({
      method: 'GET',
      path: '/metrics',
      summary: 'Metrics for Prometheus',
      access: 'public',
      handle: async ({ reply, principal }) => {
        const isScraper =
          hashOf(bearerOf(reply.request.headers.authorization) ?? '') === this.scrapeTokenHash;
        if (!isScraper && !principal().user.roles.some((role) => role === 'admin' || role === 'auditor'))
          throw new ForbiddenError('This needs the admin or auditor role, or GATEHOUSE_METRICS_TOKEN.');
        const text = exposition(this.table, await this.sample());
        reply.type(EXPOSITION_TYPE);
        return text;
      },
    });
  }

  async start(): Promise<void> {
    const { env, database, log } = this.options;
    if (!asksForOpenTelemetry(env)) return;
    const { startSdk } = await import('./sdk.js');
    this.sdk = startSdk({ table: this.table, sample: this.sample, instanceId: database.runId, log });
    this.parts.methods.observer.tracing = this.sdk.tracing;
  }

  async stop(): Promise<void> {
    await this.sdk?.stop();
  }
}

/** An empty variable counts as unset, as it does for the SDK. */
export function asksForOpenTelemetry(env: NodeJS.ProcessEnv): boolean {
  const { OTEL_SDK_DISABLED: disabled, ...rest } = env;
  if (disabled?.trim().toLowerCase() === 'true') return false;
  return Object.entries(rest).some(([name, value]) => name.startsWith('OTEL_') && value?.trim());
}
