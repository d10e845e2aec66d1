import { EventEmitter } from 'node:events';
import { ConflictError, InputError, messageOf, NotFoundError } from '../../core/model/errors.js';
import { referencesOf } from '../../core/model/references.js';
import type { ServerSpec } from '../../core/model/server.js';
import { quoted } from '../../core/text/printable.js';
import { CHANGE_KINDS } from '../../core/upstream/connection.js';
import { type ListChange, ManagedServer, type ServerContext } from './managed-server.js';
import type { StoredServer } from './server-store.js';

const RESCORE_AFTER_MS = 24 * 3_600_000;
const RESCORE_CHECK_MS = 3_600_000;

/** The installed servers. */
export class ServerRegistry extends EventEmitter<{ listChanged: [ListChange] }> {
  private servers = new Map<string, ManagedServer>();
  private readonly context: ServerContext;
  private rescoring: NodeJS.Timeout | undefined;

  constructor(context: Omit<ServerContext, 'announce'>) {
    super();
    this.context = { ...context, announce: (change) => this.emit('listChanged', change) };
  }

  /** Reads what is stored, and starts nothing. */
  async load(declared: Readonly<Record<string, ServerSpec>>): Promise<void> {
    for (const stored of await this.context.store.sync(declared)) this.register(stored);
  }

  /** Sets every server up in the background. */
  start(): void {
    for (const server of this.all()) void server.provisioner.run();
    void this.refreshScores();
    this.rescoring = setInterval(() => void this.refreshScores(), RESCORE_CHECK_MS);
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
  async add(name: string, spec: ServerSpec): Promise<ManagedServer> {
    if (referencesOf(spec).some(({ kind }) => kind === 'env')) {
      throw new InputError('${env:…} is accepted only from the config file; use ${secret:NAME}.');
    }
    await this.context.sandboxes.check(spec, 'api');
    if (this.servers.has(name)) throw new ConflictError(`There is already a server named "${name}".`);
    const server = this.register(await this.context.store.add(name, spec));
    void server.provisioner.run();
    return server;
  }

  async remove(name: string): Promise<void> {
    const server = this.named(name);
    if (server.managedBy === 'config') {
      throw new ConflictError(`"${name}" is declared in the config file; remove it there.`);
    }
    await this.context.store.remove(server.id);
    this.servers.delete(name);
    this.emit('listChanged', { server, kinds: CHANGE_KINDS });
    await server.stop();
    await this.context.sandboxes.discard(server.id);
  }

  /** Takes effect at the server's next connection. */
  async setGrants(server: ManagedServer, grants: readonly string[]): Promise<void> {
    if (!server.isSandboxed)
      throw new ConflictError(`"${server.name}" is not sandboxed, so it has no egress list.`);
    if (server.spec.egress.length > 0) {
      throw new ConflictError(
        `The config file declares the egress list of "${server.name}"; change it there.`,
      );
    }
    const distinct = [...new Set(grants)];
    await this.context.store.saveGrants(server.id, distinct);
    server.grants = distinct;
  }

  usingSecret(secret: string): ManagedServer[] {
    return this.all().filter(({ spec }) =>
      referencesOf(spec).some(({ kind, name }) => kind === 'secret' && name === secret),
    );
  }

  async stop(): Promise<void> {
    clearInterval(this.rescoring);
    await Promise.all(this.all().map((server) => server.stop()));
  }

  private register(stored: StoredServer): ManagedServer {
    const server = new ManagedServer(stored, this.context);
    this.servers = new Map(
      [...this.servers, [server.name, server] as const].sort(([a], [b]) => (a < b ? -1 : 1)),
    );
    return server;
  }

  private async refreshScores(): Promise<void> {
    for (const server of this.all()) {
      const { provisioner } = server;
      const before = provisioner.safety;
      if (!before || Date.now() - Date.parse(before.scoredAt) < RESCORE_AFTER_MS) continue;
      await provisioner.rescore().catch((error: unknown) => {
        this.context.log.warn({ server: server.name }, `Keeping the last Safety score: ${messageOf(error)}`);
      });
      if (provisioner.safety?.score !== before.score)
        this.emit('listChanged', { server, kinds: CHANGE_KINDS });
    }
  }
}
