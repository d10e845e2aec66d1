import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { Dispatcher } from 'undici';
import { settlesWithin } from '../core/async/deadline.js';
import { PRODUCT } from '../core/config/product.js';
import { trustedDispatcher } from '../core/net/dispatchers.js';
import { inTransaction } from './audit/transaction.js';
import { type Declarations, declaredOnRecord, declareTheSame, redeclare } from './declarations.js';
import { buildApp } from './http/app.js';
import { listen, urlOf } from './http/listen.js';
import { assemble, type GatewayOptions, type Parts } from './parts.js';
import { ownAddressUrl } from './replicas/advertise.js';
import { keepInStep } from './replicas/keep-in-step.js';
import { Telemetry } from './telemetry/telemetry.js';

const TAKE_TURN = `BEGIN; SET LOCAL idle_in_transaction_session_timeout = '1min'; SELECT pg_advisory_xact_lock(72707371)`;
/** How long a shutdown waits for the records of the calls that it had to cancel. */
const CANCEL_MS = 3000;

/** Starts and stops the gateway's parts, in order. */
export class Gateway {
  readonly parts: Parts;
  private readonly app: FastifyInstance;
  private readonly telemetry: Telemetry;
  private dispatcher: Promise<Dispatcher> | undefined;
  private hasStarted = false;
  private declared: Declarations;

  constructor(private readonly options: GatewayOptions) {
    const publicUrl = (): string => this.publicUrl;
    this.parts = assemble(options, () => (this.dispatcher ??= trustedDispatcher(options.env)), publicUrl);
    this.declared = options;
    keepInStep(this.parts, options.scans, options.log);
    this.telemetry = new Telemetry(options, this.parts);
    this.app = buildApp(options, this.parts, publicUrl, this.telemetry.route);
  }

  get port(): number | undefined {
    return (this.app.server.address() as AddressInfo | null)?.port;
  }

  /** Where this machine reaches it. */
  get localUrl(): string {
    const { config, certificate } = this.options;
    return urlOf({ host: config.listen.host, port: this.port ?? 0 }, certificate ? 'https' : 'http');
  }

  get publicUrl(): string {
    return this.options.config.publicUrl ?? this.localUrl;
  }

  /** Reads what is stored into memory, and puts what the config file declares on record. */
  load(): Promise<void> {
    const { directory, secrets, targets, audit, policies, registry, curation } = this.parts;
    const { config } = this.options;
    return this.inTurnWithReplicas(async () => {
      await Promise.all([directory.load(), secrets.load()]);
      await targets.load();
      await audit.start();
      await audit.record({
        action: 'gateway.start',
        details: { version: PRODUCT.version, ...declaredOnRecord(config) },
      });
      this.hasStarted = true;
      await Promise.all([policies.load(), registry.load(config.servers), curation.load()]);
    });
  }

  /** Takes the config file anew. False if nothing that it declares has changed. */
  async redeclare(next: Declarations): Promise<boolean> {
    if (declareTheSame(this.declared, next)) return false;
    await this.inTurnWithReplicas(() =>
      redeclare(this.parts, this.options.sandboxes, this.declared.config, next),
    );
    this.declared = next;
    return true;
  }

  /** Listens at once. Servers are set up in the background. */
  async start(): Promise<void> {
    const { registry, approvals, notifier, replicas } = this.parts;
    const { config, certificate, advertiseUrl } = this.options;
    await this.telemetry.start();
    await listen(this.app, config.listen, certificate);
    for (const part of [registry, approvals, notifier]) part.start();
    const address = { host: config.listen.host, port: this.port ?? 0 };
    await replicas.join(advertiseUrl ?? ownAddressUrl(address, certificate ? 'https' : 'http'));
  }

  /** New calls go to another replica, or are refused where there is none. Running ones are given time to end. */
  async stop(): Promise<void> {
    const { inFlight, modern, legacy, approvals, policies, audience, registry, notifier, audit } = this.parts;
    const { replicas, router, peers, loans, sessionStore } = this.parts;
    await replicas.leave();
    const drained = inFlight.drain();
    for (const part of [modern, legacy, approvals, policies]) part.stop();
    const all = Promise.all([drained, loans.drain()]).then(() => router.drained());
    await settlesWithin(all, this.options.config.limits.drainSeconds * 1000);
    // Lets the last answers reach their sockets.
    await new Promise(setImmediate);
    audience.suspendWhere(() => true);
    await Promise.all([this.app.close(), replicas.stop(), registry.stop(), notifier.stop(), loans.close()]);
    peers.close();
    await settlesWithin(sessionStore.drained(), CANCEL_MS);
    await this.options.sandboxes.close();
    await settlesWithin(drained, CANCEL_MS);
    if (this.hasStarted) await settlesWithin(audit.record({ action: 'gateway.stop' }), CANCEL_MS);
    await audit.stop();
    await this.telemetry.stop();
    await (await this.dispatcher)?.destroy();
  }

  /** Replicas that start, or reload, at the same moment would each store the same policy. */
  private inTurnWithReplicas(work: () => Promise<void>): Promise<void> {
    const { pool, isShared } = this.options.database;
    return isShared ? inTransaction(pool, TAKE_TURN, work) : work();
  }
}
