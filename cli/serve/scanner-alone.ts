import type { AddressInfo } from 'node:net';
import Fastify, { type FastifyInstance } from 'fastify';
import type pg from 'pg';
import { createDataFolder, locateDataFolder } from '../../core/config/data-folder.js';
import { lockDataFolder } from '../../core/config/folder-lock.js';
import { defaultConfig, loadConfig } from '../../core/config/load.js';
import { listenSchema } from '../../core/config/schema.js';
import { connectionFromUrl, openDatabase } from '../../core/db/database.js';
import type { ApiError } from '../../core/model/api.js';
import { InputError, messageOf } from '../../core/model/errors.js';
import { createLog } from '../../core/telemetry/log.js';
import { healthRoutes } from '../../gateway/http/health.js';
import { listen, urlOf } from '../../gateway/http/listen.js';
import { Scanner } from '../../scanner/scanner.js';
import { runUntilStopped } from './lifetime.js';
import { offerLocalAccess } from './local-access.js';
import { createSandboxes, readGatewayId } from './sandboxes.js';
import type { ServeOptions } from './settings.js';

/** The config file's address is the gateways'. `gatehouse health` finds this one through the data folder. */
const ANY_PORT = '127.0.0.1:0';

/** Runs the scans and the catalog's work for the gateways of one database. It needs neither key. */
export async function serveScanner(options: ServeOptions, databaseUrl: string): Promise<void> {
  const { env } = process;
  const address = listenSchema.safeParse(options.listen ?? ANY_PORT).data;
  if (!address) throw new InputError('--listen takes HOST:PORT, such as 127.0.0.1:8788.');
  // It starts no server with its real variables, so it need not be given them.
  const file = options.config === undefined ? undefined : await loadConfig(options.config, undefined);
  const config = file?.config ?? defaultConfig();
  const folder = locateDataFolder(options.data, env);
  const log = await createLog(env.GATEHOUSE_LOG_LEVEL || undefined);
  // Unheard, the signal that makes a gateway reload would end this process.
  process.on('SIGHUP', () => log.info('A scanner reads its config file only when it starts'));

  await runUntilStopped(log, async (_stop, defer) => {
    await createDataFolder(folder);
    defer(await lockDataFolder(folder));
    const database = await openDatabase(connectionFromUrl(databaseUrl), log);
    defer(() => database.close());
    const sandboxes = createSandboxes({ config, file, folder, env }, log, {
      gatewayId: await readGatewayId({ folder }),
      gatewayPort: () => config.listen.port,
      onEgress: () => undefined,
    });
    defer(() => sandboxes.close());

    const app = healthApp(database.pool);
    await listen(app, address);
    defer(() => app.close());
    const url = urlOf({ ...address, port: (app.server.address() as AddressInfo).port });

    const scanner = new Scanner({
      only: 'scanner',
      database,
      settings: config.scanner,
      registries: config.sandbox.registries,
      sandboxes,
      hostEnv: env,
      log,
    });
    defer(() => scanner.stop());
    await scanner.start();
    defer(await offerLocalAccess({ folder, certificate: undefined }, { url, token: '' }, log));
    sandboxes
      .reap()
      .catch((error: unknown) => log.warn(`Could not remove old containers: ${messageOf(error)}`));
    log.info({ url, data: folder.root }, 'The scanner is ready');
  });
}

function healthApp(pool: pg.Pool): FastifyInstance {
  const app = Fastify({ forceCloseConnections: true });
  // It keeps nothing in memory that could fall behind, and has no calls to drain.
  healthRoutes(app, pool, { isCurrent: true, isLeaving: false });
  const message = 'This is a scanner, which serves only /healthz and /readyz. Ask a gateway.';
  app.setNotFoundHandler((_request, reply) =>
    reply.code(404).send({ error: { code: 'not-found', message } } satisfies ApiError),
  );
  return app;
}
