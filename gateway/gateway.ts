import type { AddressInfo } from 'node:net';
import type { FastifyInstance } from 'fastify';
import type { Dispatcher } from 'undici';
import { settlesWithin } from '../core/async/deadline.js';
import { PRODUCT } from '../core/config/product.js';
import { trustedDispatcher } from '../core/net/dispatchers.js';
import { buildApp } from './http/app.js';
import { listen, urlOf } from './http/listen.js';
import { assemble, type GatewayOptions, type Parts } from './parts.js';
import { entryOnRecord } from './servers/entry-on-record.js';

/** How long a shutdown waits for running calls, and then for the records of those it had to cancel. */
const DRAIN_MS = 10_000;
const CANCEL_MS = 3000;

/** Starts and stops the gateway's parts, in order. */
export class Gateway {
  readonly parts: Parts;
  private readonly app: FastifyInstance;
  private dispatcher: Promise<Dispatcher> | undefined;
  private hasStarted = false;

  constructor(private readonly options: GatewayOptions) {
    const publicUrl = (): string => this.publicUrl;
    this.parts = assemble(options, () => (this.dispatcher ??= trustedDispatcher(options.env)), publicUrl);
    this.app = buildApp(options, this.parts, publicUrl);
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
  async load(): Promise<void> {
    const { directory, secrets, audit, policies, registry, curation } = this.parts;
    const { servers, toolsets, descriptions } = this.options.config;
    await Promise.all([directory.load(), secrets.load()]);
    await this.parts.targets.load();
    await audit.start();
    const declared = Object.fromEntries(
      Object.entries(servers).map(([name, spec]) => [name, entryOnRecord(spec)]),
    );
    await audit.record({
      action: 'gateway.start',
      details: { version: PRODUCT.version, servers: declared, toolsets, descriptions },
    });
    this.hasStarted = true;
    await Promise.all([policies.load(), registry.load(servers), curation.load()]);
  }

  /** Listens at once. Servers are set up in the background. */
  async start(): Promise<void> {
    const { registry, approvals, notifier } = this.parts;
    await listen(this.app, this.options.config.listen, this.options.certificate);
    for (const part of [registry, approvals, notifier]) part.start();
  }

  async stop(): Promise<void> {
    const { inFlight, modern, legacy, approvals, policies, audience, registry, notifier, audit } = this.parts;
    const drained = inFlight.drain();
    for (const part of [modern, legacy, approvals, policies]) part.stop();
    await settlesWithin(drained, DRAIN_MS);
    // Lets the last answers reach their sockets.
    await new Promise(setImmediate);
    audience.closeWhere(() => true);
    await Promise.all([this.app.close(), registry.stop(), notifier.stop()]);
    await this.options.sandboxes.close();
    await settlesWithin(drained, CANCEL_MS);
    if (this.hasStarted) await settlesWithin(audit.record({ action: 'gateway.stop' }), CANCEL_MS);
    await audit.stop();
    await (await this.dispatcher)?.destroy();
  }
}
