import { availableParallelism } from 'node:os';
import type { Logger } from 'pino';
import type { Dispatcher } from 'undici';
import { stagger } from '../core/async/stagger.js';
import type { Config } from '../core/config/schema.js';
import type { Database } from '../core/db/database.js';
import type { Reviews } from '../core/model/review.js';
import type { Catalog } from '../core/model/catalog.js';
import type { Scans } from '../core/model/scan.js';
import type { Sandboxes } from '../core/sandbox/sandboxes.js';
import type { Keys } from '../core/secrets/keys.js';
import { KnownSecrets } from '../core/secrets/known-secrets.js';
import { SecretStore } from '../core/secrets/secret-store.js';
import { InstancePool } from '../core/upstream/instance-pool.js';
import { Alerts } from './alerts/alerts.js';
import { Notifier } from './alerts/notifier.js';
import { ApprovalStore } from './approvals/approval-store.js';
import { Approvals } from './approvals/approvals.js';
import { Audit } from './audit/audit.js';
import { Consents } from './calls/consent.js';
import { Gate } from './calls/gate.js';
import { InFlight } from './calls/in-flight.js';
import { Methods } from './calls/methods.js';
import { catalogWatcher } from './catalog/watcher.js';
import { Connections } from './connections/connections.js';
import type { Certificate } from './http/certificate.js';
import type { Directory } from './identity/directory.js';
import { Identity } from './identity/identity.js';
import { Audience } from './mcp/audience.js';
import { Intake } from './mcp/intake.js';
import { LegacyEndpoint } from './mcp/legacy/endpoint.js';
import { SessionStore } from './mcp/legacy/session-store.js';
import { ModernEndpoint } from './mcp/modern/endpoint.js';
import type { Screen } from './pins/pins.js';
import { PolicyStore } from './policy/policy-store.js';
import type { ReadPolicy } from './policy/text.js';
import { RateLimits } from './policy/rate-limits.js';
import { Loans } from './replicas/loans/loans.js';
import { Passports } from './replicas/passport.js';
import { Peers } from './replicas/peers.js';
import { Replicas } from './replicas/replicas.js';
import { UserRouter } from './replicas/user-router.js';
import { ServerRegistry } from './servers/registry.js';
import { ServerStore } from './servers/server-store.js';
import { Targets } from './targets/targets.js';
import { Curation } from './toolsets/curation.js';
import type { EstimateTokens } from './toolsets/overview.js';

const START_SLOT_MS = 2000;

export interface GatewayOptions {
  readonly config: Config;
  /** The config file's policy, if it has one. */
  readonly policy: ReadPolicy | undefined;
  readonly certificate?: Certificate;
  readonly database: Database;
  readonly keys: Keys;
  readonly sandboxes: Sandboxes;
  readonly scans: Scans;
  readonly catalog: Catalog;
  readonly reviews: Reviews;
  readonly screen: Screen;
  readonly estimateTokens: EstimateTokens;
  /** Where other replicas reach this one, if not at its own address. */
  readonly advertiseUrl: string | undefined;
  /** Read for `${env:…}` references and proxy settings. */
  readonly env: NodeJS.ProcessEnv;
  readonly log: Logger;
}

export interface Parts {
  readonly replicas: Replicas;
  readonly peers: Peers;
  readonly router: UserRouter;
  readonly loans: Loans;
  readonly pool: InstancePool;
  readonly rates: RateLimits;
  readonly intake: Intake;
  readonly sessionStore: SessionStore;
  readonly identity: Identity;
  readonly directory: Directory;
  readonly secrets: SecretStore;
  readonly audit: Audit;
  readonly notifier: Notifier;
  readonly targets: Targets;
  readonly alerts: Alerts;
  readonly approvals: Approvals;
  readonly policies: PolicyStore;
  readonly connections: Connections;
  readonly registry: ServerRegistry;
  readonly inFlight: InFlight;
  readonly methods: Methods;
  readonly audience: Audience;
  readonly curation: Curation;
  readonly legacy: LegacyEndpoint;
  readonly modern: ModernEndpoint;
}

/** Makes the gateway's parts and joins them. Nothing is read or started. */
export function assemble(
  options: GatewayOptions,
  dispatcher: () => Promise<Dispatcher>,
  publicUrl: () => string,
): Parts {
  const { config, database, keys, sandboxes, scans, screen, env, log } = options;
  const { prisma } = database;
  const { limits } = config;
  const known = new KnownSecrets();
  const redact = (text: string): string => known.redact(text);
  const consoleLink = (page: string): string => `${publicUrl()}/admin/#${page}`;

  const replicas = new Replicas(database, log);
  const isLeader = (): boolean => replicas.isLeader;
  const peers = new Peers(options.certificate, publicUrl);
  const passports = new Passports(keys.signing);
  const loans = new Loans(replicas, peers, passports);

  const secrets = new SecretStore(prisma, keys, known, env);
  const audit = new Audit({
    settings: config.audit,
    database,
    keys,
    known,
    secrets,
    dispatcher,
    isLeader,
    log,
  });
  const identity = new Identity({
    settings: config.signIn,
    prisma,
    keys,
    secrets,
    audit,
    publicUrl,
    env,
    log,
  });
  const { directory } = identity;
  const notifier = new Notifier({
    webhooks: config.notifications,
    prisma,
    secrets,
    dispatcher,
    consoleLink,
    log,
  });
  const targets = new Targets(config, notifier, { prisma, keys, audit });
  const alerts = new Alerts(prisma, audit, notifier);
  const approvals = new Approvals({
    store: new ApprovalStore(prisma, keys),
    audit,
    notifier,
    lifetimeMs: limits.approvalSeconds * 1000,
    log,
  });
  const policies = new PolicyStore(prisma, audit, options.policy);
  const connections = new Connections({ prisma, keys, secrets, known, audit, publicUrl, env, log });
  const pool = new InstancePool(limits.instances);
  const registry = new ServerRegistry(
    {
      connections,
      store: new ServerStore(prisma),
      pool,
      borrow: (...request) => loans.borrow(...request),
      inTurn: stagger(Math.max(availableParallelism(), 4), START_SLOT_MS),
      prisma,
      sandboxes,
      scans,
      screen,
      alerts,
      audit,
      secrets,
      dispatcher,
      redact,
      log,
    },
    isLeader,
  );

  const inFlight = new InFlight(limits.callsPerUser);
  const audience = new Audience();
  const rates = new RateLimits();
  const gate = new Gate(
    audit.calls,
    policies,
    rates,
    directory,
    replicas,
    new Consents({ approvals, limits, redact, consoleLink }),
    log,
  );
  const endpoints = {
    methods: new Methods(gate, inFlight),
    audience,
    limits,
    sessionStore: new SessionStore(database.pool),
  };

  options.catalog.watch(catalogWatcher(registry, alerts));
  registry.on('listChanged', (change) => audience.announce(change));
  policies.on('changed', () => audience.announceEverything());
  directory.users.on('changed', (userId) => audience.announceEverything(userId));
  directory.on('revoked', (tokenId) => audience.closeWhere((listener) => listener.usesToken(tokenId)));

  const [legacy, modern] = [new LegacyEndpoint(endpoints), new ModernEndpoint(endpoints)];
  return {
    replicas,
    peers,
    router: new UserRouter(replicas, peers, passports),
    loans,
    pool,
    rates,
    intake: new Intake(limits),
    sessionStore: endpoints.sessionStore,
    identity,
    directory,
    secrets,
    audit,
    notifier,
    targets,
    alerts,
    approvals,
    policies,
    connections,
    registry,
    inFlight,
    methods: endpoints.methods,
    audience,
    curation: new Curation(config, prisma, audit, audience),
    legacy,
    modern,
  };
}
