import type { Logger } from 'pino';
import { createDataFolder } from '../../core/config/data-folder.js';
import { lockDataFolder } from '../../core/config/folder-lock.js';
import { connectionFromUrl, type Database, openDatabase } from '../../core/db/database.js';
import { EmbeddedPostgres } from '../../core/db/embedded.js';
import { messageOf } from '../../core/model/errors.js';
import { Keys } from '../../core/secrets/keys.js';
import { createLog } from '../../core/telemetry/log.js';
import { Gateway } from '../../gateway/gateway.js';
import { checkAddressIsFree } from '../../gateway/http/listen.js';
import { newToken } from '../../gateway/identity/directory.js';
import { screenDefinition } from '../../scanner/lint/screen.js';
import { estimateTokens } from '../../scanner/lint/tokens.js';
import { reviewsOnDemand } from '../../scanner/review/on-demand.js';
import { Scanner } from '../../scanner/scanner.js';
import { type Defer, runUntilStopped } from './lifetime.js';
import { offerLocalAccess } from './local-access.js';
import { followConfigFile } from './reload.js';
import { checkMounts, createSandboxes, readGatewayId } from './sandboxes.js';
import { readSettings, type ServeOptions, type Settings } from './settings.js';
import { welcome } from './welcome.js';

/** Runs the gateway until it is told to stop. */
export async function serve(options: ServeOptions): Promise<void> {
  const settings = await readSettings(options, process.env);
  const log = await createLog(process.env.GATEHOUSE_LOG_LEVEL || undefined);
  await runUntilStopped(log, (stop, defer) => start(options, settings, log, stop, defer));
}

async function start(
  options: ServeOptions,
  settings: Settings,
  log: Logger,
  stop: AbortSignal,
  defer: Defer,
): Promise<void> {
  const { config, folder, env } = settings;
  await createDataFolder(folder);
  defer(await lockDataFolder(folder));
  await checkAddressIsFree(config.listen);

  const gatewayId = await readGatewayId(settings);
  const sandboxes = createSandboxes(settings, log, {
    gatewayId,
    gatewayPort: () => gateway.port,
    onEgress: (attempt) => gateway.parts.audit.egress.record(attempt),
  });
  await checkMounts(settings, sandboxes);

  const database = await startDatabase(settings, log, defer);
  const keys = await Keys.load(database.prisma, folder, settings.keys);
  const scanner = new Scanner({
    only: options.only,
    database,
    settings: config.scanner,
    registries: config.sandbox.registries,
    sandboxes,
    hostEnv: env,
    log,
  });
  const gateway: Gateway = new Gateway({
    ...settings,
    database,
    keys,
    sandboxes,
    scans: scanner,
    catalog: scanner.catalog,
    reviews: reviewsOnDemand({
      settings: config.scanner,
      registries: config.sandbox.registries,
      hostEnv: env,
    }),
    screen: screenDefinition,
    estimateTokens,
    log,
  });
  defer(() => gateway.stop());
  await gateway.load();

  const { directory } = gateway.parts;
  const admin = await directory.ensureUser('admin', [], ['admin']);
  const token = newToken('api');
  directory.acceptForThisRun(admin, token);
  if (settings.adminToken) directory.acceptForThisRun(admin, settings.adminToken);

  await gateway.start();
  defer(followConfigFile({ options, settings, gateway, sandboxes, log }));
  defer(() => scanner.stop());
  scanner.start().catch((error: unknown) => log.error(`The scanner did not start: ${messageOf(error)}`));
  defer(await offerLocalAccess(settings, { url: gateway.localUrl, token }, log));
  sandboxes
    .reap()
    .catch((error: unknown) => log.warn(`Could not remove old containers: ${messageOf(error)}`));
  log.info({ url: gateway.localUrl, data: folder.root }, 'Listening');
  await welcome({ settings, gateway, sandboxes, prisma: database.prisma, admin, stop });
}

async function startDatabase(
  { databaseUrl, folder }: Settings,
  log: Logger,
  defer: Defer,
): Promise<Database> {
  const embedded = databaseUrl === undefined ? await EmbeddedPostgres.start(folder.postgres, log) : undefined;
  defer(async () => embedded?.stop());
  const database = await openDatabase(embedded?.connection ?? connectionFromUrl(databaseUrl ?? ''), log);
  defer(() => database.close());
  return database;
}
