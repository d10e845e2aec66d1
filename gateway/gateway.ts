import type { AddressInfo } from 'node:net';
import { availableParallelism } from 'node:os';
import Fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import type { Dispatcher } from 'undici';
import { settlesWithin } from '../core/async/deadline.js';
import { stagger } from '../core/async/stagger.js';
import type { Config } from '../core/config/schema.js';
import type { Database } from '../core/db/database.js';
import type { ApiError } from '../core/model/api.js';
import { trustedDispatcher } from '../core/net/dispatchers.js';
import type { Sandboxes } from '../core/sandbox/sandboxes.js';
import type { Keys } from '../core/secrets/keys.js';
import { KnownSecrets } from '../core/secrets/known-secrets.js';
import { SecretStore } from '../core/secrets/secret-store.js';
import { InstancePool } from '../core/upstream/instance-pool.js';
import { checksRoute } from './api/checks.js';
import { openApiRoute } from './api/openapi.js';
import { apiPlugin } from './api/plugin.js';
import type { ApiRoute } from './api/route.js';
import { secretRoutes } from './api/secrets.js';
import { serverRoutes } from './api/servers.js';
import { sessionRoutes } from './api/session.js';
import { tokenRoutes } from './api/tokens.js';
import { Audit } from './audit/audit.js';
import { Gate } from './calls/gate.js';
import { InFlight } from './calls/in-flight.js';
import { Methods } from './calls/methods.js';
import { consoleRoutes } from './http/console.js';
import { healthRoutes } from './http/health.js';
import { listen, urlOf } from './http/listen.js';
import { guardOrigins } from './http/origin-guard.js';
import { Directory } from './identity/directory.js';
import { Audience } from './mcp/audience.js';
import { LegacyEndpoint } from './mcp/legacy/endpoint.js';
import { ModernEndpoint } from './mcp/modern/endpoint.js';
import { mcpRoutes } from './mcp/routes.js';
import { compilePolicy } from './policy/compile.js';
import { STARTER_POLICY } from './policy/starter.js';
import type { ScorePackage } from './servers/provisioner.js';
import { ServerRegistry } from './servers/registry.js';
import { ServerStore } from './servers/server-store.js';

/** How long a shutdown waits for running calls, and then for the records of those it had to cancel. */
const DRAIN_MS = 10_000;
const CANCEL_MS = 3000;
/** For a request to arrive whole: enough for 32 MiB on a slow line. */
const REQUEST_DEADLINE_MS = 300_000;
const START_SLOT_MS = 2000;

export interface GatewayOptions {
  readonly config: Config;
  readonly database: Database;
  readonly keys: Keys;
  readonly sandboxes: Sandboxes;
  readonly scorePackage: ScorePackage;
  readonly gatewayId: string;
  /** Read for `${env:…}` references and proxy settings. */
  readonly env: NodeJS.ProcessEnv;
  readonly log: Logger;
}

/** The gateway's parts, joined. It is built apart from listening. */
export class Gateway {
  readonly directory: Directory;
  readonly registry: ServerRegistry;
  readonly audit: Audit;
  readonly apiRoutes: readonly ApiRoute[];
  private readonly app: FastifyInstance;
  private readonly secrets: SecretStore;
  private readonly inFlight: InFlight;
  private readonly audience = new Audience();
  private readonly legacy: LegacyEndpoint;
  private readonly modern: ModernEndpoint;
  private dispatcher: Promise<Dispatcher> | undefined;

  constructor(private readonly options: GatewayOptions) {
    const { config, database, keys, sandboxes, scorePackage, gatewayId, env, log } = options;
    const { prisma, pool } = database;
    const { limits } = config;
    const known = new KnownSecrets();

    this.directory = new Directory(prisma);
    this.secrets = new SecretStore(prisma, keys, known, env);
    const dispatcher = (): Promise<Dispatcher> => (this.dispatcher ??= trustedDispatcher(env));
    this.audit = new Audit({
      settings: config.audit,
      database,
      keys,
      known,
      secrets: this.secrets,
      dispatcher,
      log,
    });
    this.registry = new ServerRegistry({
      sandboxes,
      scorePackage,
      log,
      secrets: this.secrets,
      store: new ServerStore(prisma),
      pool: new InstancePool(limits.instances),
      inTurn: stagger(Math.max(availableParallelism(), 4), START_SLOT_MS),
      dispatcher,
      redact: (text) => known.redact(text),
    });

    this.inFlight = new InFlight(limits.callsPerUser);
    const gate = new Gate(this.audit.calls, compilePolicy(config.policy ?? STARTER_POLICY), log);
    const methods = new Methods(gate, this.inFlight);
    const endpoints = { methods, audience: this.audience, limits, replica: gatewayId.slice(0, 8) };
    this.legacy = new LegacyEndpoint(endpoints);
    this.modern = new ModernEndpoint(endpoints);
    this.registry.on('listChanged', (change) => this.audience.announce(change));
    this.directory.on('revoked', (tokenId) =>
      this.audience.closeWhere(({ caller }) => caller.tokenId === tokenId),
    );

    this.apiRoutes = [
      ...sessionRoutes(this.directory, () => this.publicUrl),
      ...tokenRoutes(this.directory),
      ...serverRoutes(this.registry, this.audit.egress),
      ...secretRoutes(this.secrets, keys, this.registry),
      ...this.audit.routes,
      checksRoute(pool, keys),
    ];
    this.app = this.buildApp();
  }

  get port(): number | undefined {
    return (this.app.server.address() as AddressInfo | null)?.port;
  }

  /** Where this machine reaches it. */
  get localUrl(): string {
    return urlOf({ host: this.options.config.listen.host, port: this.port ?? 0 });
  }

  get publicUrl(): string {
    return this.options.config.publicUrl ?? this.localUrl;
  }

  /** Reads what is stored into memory. */
  async load(): Promise<void> {
    await Promise.all([
      this.directory.load(),
      this.secrets.load(),
      this.registry.load(this.options.config.servers),
    ]);
  }

  /** Listens at once. Servers are set up in the background. */
  async start(): Promise<void> {
    await this.audit.start();
    await listen(this.app, this.options.config.listen);
    this.registry.start();
  }

  async stop(): Promise<void> {
    const drained = this.inFlight.drain();
    this.modern.stop();
    await settlesWithin(drained, DRAIN_MS);
    this.legacy.stop();
    // Lets the last answers reach their sockets.
    await new Promise(setImmediate);
    this.audience.closeWhere(() => true);
    await Promise.all([this.app.close(), this.registry.stop()]);
    await this.options.sandboxes.close();
    await settlesWithin(drained, CANCEL_MS);
    await this.audit.stop();
    await (await this.dispatcher)?.destroy();
  }

  private buildApp(): FastifyInstance {
    const { config, database, log } = this.options;
    const { directory, registry, legacy, modern } = this;
    // Requests are on record in the audit trail. Their URLs and headers have no place in the log.
    const loggerInstance: FastifyBaseLogger = log.child(
      {},
      { level: log.level === 'silent' ? 'silent' : 'warn' },
    );
    const app = Fastify({
      loggerInstance,
      childLoggerFactory: (logger) => logger,
      forceCloseConnections: true,
      requestTimeout: REQUEST_DEADLINE_MS,
      routerOptions: { maxParamLength: 1000 },
    });
    guardOrigins(app, config);
    healthRoutes(app, database.pool);
    app.setNotFoundHandler((_request, reply) =>
      reply.code(404).send({
        error: { code: 'not-found', message: 'There is nothing at this address. Clients connect to /mcp.' },
      } satisfies ApiError),
    );
    void app.register(mcpRoutes, {
      directory,
      registry,
      legacy,
      modern,
      keepAliveMs: config.limits.keepAliveSeconds * 1000,
    });
    void app.register(apiPlugin, {
      prefix: '/api/v1',
      directory,
      routes: [...this.apiRoutes, openApiRoute(this.apiRoutes)],
    });
    void app.register(consoleRoutes);
    return app;
  }
}
