import Fastify, { type FastifyBaseLogger, type FastifyInstance } from 'fastify';
import type { ApiError } from '../../core/model/api.js';
import { alertRoutes } from '../api/alerts.js';
import { approvalRoutes } from '../api/approvals.js';
import { callExportRoute } from '../api/call-export.js';
import { catalogRoutes } from '../api/catalog.js';
import { checksRoute } from '../api/checks.js';
import { clientConfigRoutes } from '../api/client-configs.js';
import { connectionRoutes } from '../api/connections.js';
import { hostRoutes } from '../api/hosts.js';
import { openApiRoute } from '../api/openapi.js';
import { apiPlugin } from '../api/plugin.js';
import { policyTrialRoutes } from '../api/policy-trials.js';
import { policyRoutes } from '../api/policy.js';
import { reviewRoutes } from '../api/reviews.js';
import type { ApiRoute } from '../api/route.js';
import { secretRoutes } from '../api/secrets.js';
import { serverRoutes } from '../api/servers.js';
import { targetRoutes } from '../api/targets.js';
import { toolRoutes } from '../api/tools.js';
import { toolsetRoutes } from '../api/toolsets.js';
import { ownRegistryRoutes } from '../catalog/own-registry.js';
import { mcpRoutes } from '../mcp/routes.js';
import type { GatewayOptions, Parts } from '../parts.js';
import { guardFreshness } from '../replicas/guard.js';
import { consoleRoutes } from './console.js';
import { healthRoutes } from './health.js';
import { transportOptions } from './listen.js';
import { guardOrigins } from './origin-guard.js';

/** For a request to arrive whole: enough for 32 MiB on a slow line. */
const REQUEST_DEADLINE_MS = 300_000;

const NOT_FOUND: ApiError = {
  error: { code: 'not-found', message: 'There is nothing at this address. Clients connect to /mcp.' },
};

/** Every route, built apart from listening. */
export function buildApp(
  options: GatewayOptions,
  parts: Parts,
  publicUrl: () => string,
  metrics: ApiRoute,
): FastifyInstance {
  const { catalog, config, certificate, database, keys, estimateTokens, reviews, sandboxes, log } = options;
  const { directory, registry, audit, secrets, policies, approvals, alerts, legacy, modern } = parts;
  const routes = [
    ...parts.identity.routes,
    ...serverRoutes(registry, audit, policies),
    ...connectionRoutes(parts.connections, registry),
    ...clientConfigRoutes({ ...parts, sandboxes, publicUrl }),
    ...hostRoutes(registry, audit),
    ...reviewRoutes(reviews),
    ...toolRoutes(registry),
    ...secretRoutes(secrets, keys, registry, audit, parts.targets),
    ...targetRoutes(parts.targets),
    callExportRoute(audit),
    ...toolsetRoutes(parts, estimateTokens, publicUrl),
    ...policyRoutes(policies),
    ...policyTrialRoutes(parts),
    ...approvalRoutes(approvals),
    ...alertRoutes(alerts, registry),
    ...catalogRoutes(catalog, audit),
    ...audit.routes,
    checksRoute(database.pool, keys),
  ];

  // Requests are on record in the audit trail. Their URLs and headers have no place in the log.
  const loggerInstance: FastifyBaseLogger = log.child(
    {},
    { level: log.level === 'silent' ? 'silent' : 'warn' },
  );
  const app = Fastify({
    ...transportOptions(config, certificate),
    loggerInstance,
    childLoggerFactory: (logger) => logger,
    forceCloseConnections: true,
    requestTimeout: REQUEST_DEADLINE_MS,
    routerOptions: { maxParamLength: 1000 },
  });
  guardOrigins(app, config);
  guardFreshness(app, parts.replicas, directory);
  healthRoutes(app, database.pool, parts.replicas);
  if (parts.replicas.isPossible) parts.loans.serve(app.server, registry);
  app.setNotFoundHandler((_request, reply) => reply.code(404).send(NOT_FOUND));
  void app.register(mcpRoutes, {
    ...parts.identity.authentication,
    registry,
    curation: parts.curation,
    legacy,
    modern,
    intake: parts.intake,
    router: parts.router,
    keepAliveMs: config.limits.keepAliveSeconds * 1000,
  });
  void app.register(ownRegistryRoutes, {
    ...parts.identity.authentication,
    registry,
    curation: parts.curation,
    catalogue: parts.methods.catalogue,
    publicUrl,
  });
  const api = { directory, audit, publicUrl, responses: parts.identity.authentication.responses };
  void app.register(apiPlugin, { ...api, prefix: '/api/v1', routes: [...routes, openApiRoute(routes)] });
  void app.register(apiPlugin, { ...api, routes: [metrics] });
  parts.identity.serve(app);
  void app.register(consoleRoutes);
  return app;
}
