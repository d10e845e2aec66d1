import { EventEmitter } from 'node:events';
import type { Json } from '../../core/json/value.js';
import { ConflictError, InputError, messageOf, NotFoundError } from '../../core/model/errors.js';
import { referencesOf } from '../../core/model/references.js';
import type { ScanResult } from '../../core/model/scan.js';
import { SAFETY_BANDS } from '../../core/model/scores.js';
import type { ServerSpec } from '../../core/model/server.js';
import { quoted } from '../../core/text/printable.js';
import { CHANGE_KINDS } from '../../core/upstream/connection.js';
import type { Party } from '../audit/events.js';
import type { Pinned } from '../pins/pins.js';
import { entryOnRecord } from './entry-on-record.js';
import { type ListChange, ManagedServer, type ServerContext } from './managed-server.js';
import type { GivenClass } from './risk.js';
import type { StoredServer } from './server-store.js';

/** The installed servers. */
export class ServerRegistry extends EventEmitter<{ listChanged: [ListChange] }> {
  private servers = new Map<string, ManagedServer>();
  private readonly context: ServerContext;

  constructor(context: Omit<ServerContext, 'announce'>) {
    super();
    this.context = { ...context, announce: (change) => this.emit('listChanged', change) };
    context.scans.subscribe((result) => this.takeScan(result));
  }

  /** Reads what is stored, and starts nothing. */
  async load(declared: Readonly<Record<string, ServerSpec>>): Promise<void> {
    for (const stored of await this.context.store.sync(declared)) await this.register(stored).pins.load();
    for (const result of await this.context.scans.latest()) {
      const server = this.withId(result.serverId);
      if (server) server.scores.receive(result);
      else await this.context.scans.forget(result.serverId);
    }
  }

  /** Sets every server up in the background. */
  start(): void {
    for (const server of this.all()) server.start();
  }

  /** By name, so that lists have a stable order. */
  all(): ManagedServer[] {
    return [...this.servers.values()];
  }

  find(name: string | undefined): ManagedServer | undefined {
    return name === undefined ? undefined : this.servers.get(name);
  }

  named(name: string): ManagedServer {
    const server = this.find(name);
    if (!server) throw new NotFoundError(`There is no server named ${quoted(name)}.`);
    return server;
  }

  /** An API caller may not do all that the config file may. */
  async add(name: string, spec: ServerSpec, actor: Party): Promise<ManagedServer> {
    if (referencesOf(spec).some(({ kind }) => kind === 'env')) {
      throw new InputError('${env:…} is accepted only from the config file; use ${secret:NAME}.');
    }
    await this.context.sandboxes.check(spec, 'api');
    if (this.servers.has(name)) throw new ConflictError(`There is already a server named "${name}".`);
    const change = {
      action: 'server.add',
      actor,
      before: undefined,
      after: { name, ...entryOnRecord(spec) },
    } as const;
    const server = this.register(
      await this.context.audit.change(change, () => this.context.store.add(name, spec)),
    );
    server.start();
    return server;
  }

  async remove(server: ManagedServer, actor: Party): Promise<void> {
    const { id, name, spec, managedBy } = server;
    if (managedBy === 'config')
      throw new ConflictError(`"${name}" is declared in the config file; remove it there.`);
    const change = {
      action: 'server.remove',
      actor,
      server,
      before: entryOnRecord(spec),
      after: undefined,
    } as const;
    await this.context.audit.change(change, () => this.context.store.remove(id));
    this.servers.delete(name);
    this.announceAll(server);
    await server.stop();
    await Promise.all([this.context.sandboxes.discard(id), this.context.scans.forget(id)]);
  }

  /** Takes effect at the server's next connection. */
  async setGrants(server: ManagedServer, grants: readonly string[], actor: Party): Promise<void> {
    if (!server.isSandboxed)
      throw new ConflictError(`"${server.name}" is not sandboxed, so it has no egress list.`);
    if (server.spec.egress.length > 0) {
      throw new ConflictError(
        `The config file declares the egress list of "${server.name}"; change it there.`,
      );
    }
    const after = [...new Set(grants)];
    const change = { action: 'server.grants', actor, server, before: server.grants, after } as const;
    await this.context.audit.change(change, () => this.context.store.saveGrants(server.id, after));
    server.grants = after;
  }

  async setClasses(
    server: ManagedServer,
    classes: ReadonlyMap<string, GivenClass>,
    actor: Party,
  ): Promise<void> {
    const onRecord = (given: typeof classes): Json => [...given].map(([tool, { risk }]) => ({ tool, risk }));
    const change = {
      action: 'server.classes',
      actor,
      server,
      before: onRecord(server.classes),
      after: onRecord(classes),
    } as const;
    await this.context.audit.change(change, () => this.context.store.saveClasses(server.id, classes));
    server.classes = classes;
    this.announceAll(server);
  }

  async release(name: string, definition: Pinned): Promise<void> {
    const server = this.named(name);
    await server.pins.accept([definition]);
    this.announceAll(server);
  }

  usingSecret(secret: string): ManagedServer[] {
    return this.all().filter(({ spec }) =>
      referencesOf(spec).some(({ kind, name }) => kind === 'secret' && name === secret),
    );
  }

  async stop(): Promise<void> {
    await Promise.all(this.all().map((server) => server.stop()));
  }

  private register(stored: StoredServer): ManagedServer {
    const server = new ManagedServer(stored, this.context);
    this.servers = new Map(
      [...this.servers, [server.name, server] as const].sort(([a], [b]) => (a < b ? -1 : 1)),
    );
    return server;
  }

  private withId(id: string): ManagedServer | undefined {
    return this.all().find((server) => server.id === id);
  }

  private announceAll(server: ManagedServer): void {
    this.emit('listChanged', { server, kinds: CHANGE_KINDS });
  }

  /** A server that is waiting for its first score goes on by itself. One that gave up waiting is woken. */
  private takeScan(result: ScanResult): void {
    const server = this.withId(result.serverId);
    if (!server) return;
    const before = server.scan;
    server.scores.receive(result);
    const { scan, provisioner } = server;
    if (!before && scan && !provisioner.launcher) void provisioner.run();
    if (before && policyViewOf(before) !== policyViewOf(scan)) this.announceAll(server);

    const [old, current] = [before?.safety, result.identified ? result.safety : null];
    if (!old || !current || SAFETY_BANDS.indexOf(current.band) <= SAFETY_BANDS.indexOf(old.band)) return;
    const flags = current.flags.map(({ id }) => id).join(', ');
    const message = `The Safety score of "${server.name}" fell from ${old.score} (${old.band}) to ${current.score} (${current.band}): ${flags}.`;
    this.context.alerts
      .raise({ server, kind: 'score-fell', severity: current.band === 'risk' ? 'high' : 'medium', message })
      .catch((error: unknown) =>
        this.context.log.error({ server: server.name }, `Cannot raise an alert: ${messageOf(error)}`),
      );
  }
}

/** The parts of a scan that rules can match. */
function policyViewOf(scan: ScanResult | undefined): string {
  const { safety, quality, vulnerabilities, installScripts } = scan ?? {};
  return JSON.stringify([
    safety?.score,
    safety?.floor,
    safety?.flags.map(({ id }) => id),
    quality?.score,
    vulnerabilities,
    installScripts,
  ]);
}
