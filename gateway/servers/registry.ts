import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { ConflictError, messageOf, NotFoundError } from '../../core/model/errors.js';
import { referencesOf } from '../../core/model/references.js';
import type { ScanResult } from '../../core/model/scan.js';
import type { ServerSpec } from '../../core/model/server.js';
import { quoted } from '../../core/text/printable.js';
import { didYouMean } from '../../core/text/suggest.js';
import { CHANGE_KINDS } from '../../core/upstream/connection.js';
import type { Party } from '../audit/events.js';
import type { Pinned } from '../pins/pins.js';
import { checkApiEntry, refuseIfDeclared } from './api-entry.js';
import { entryOnRecord } from './entry-on-record.js';
import { type ListChange, ManagedServer, type ServerContext } from './managed-server.js';
import { fallOf, policyViewOf } from './scan-changes.js';
import { ServerEditor } from './server-editor.js';
import type { Declared, StoredServer } from './server-store.js';

/** Which servers are installed and running, kept in line with what is stored and declared. */
export class ServerRegistry extends EventEmitter<{ listChanged: [ListChange]; restarted: [ManagedServer] }> {
  readonly editor: ServerEditor;
  private servers = new Map<string, ManagedServer>();
  private declared: Declared = {};
  private isStopped = false;
  private readonly context: ServerContext;
  private readonly oneAtATime = pLimit(1);

  constructor(
    context: Omit<ServerContext, 'announce'>,
    /** Every replica hears of a scan, and one raises its alert. */
    private readonly isLeader: () => boolean,
  ) {
    super();
    this.context = { ...context, announce: (change) => this.emit('listChanged', change) };
    this.editor = new ServerEditor(this.context, (stored) => this.bringUp(stored));
    context.scans.subscribe((result) => this.takeScan(result));
  }

  /** Reads what is stored, and starts nothing. */
  async load(declared: Declared): Promise<void> {
    await this.context.store.sync((this.declared = declared));
    for (const stored of await this.context.store.all(declared))
      await this.register(new ManagedServer(stored, this.context)).pins.load();
    for (const result of await this.context.scans.latest()) {
      const server = this.withId(result.serverId);
      if (server) server.scores.receive(result);
      else await this.context.scans.forget(result.serverId);
    }
    await this.context.connections.sweep(this.installed());
  }

  /** A server whose entry is the same goes on undisturbed. */
  async redeclare(declared: Declared): Promise<void> {
    await this.context.store.sync(declared);
    this.declared = declared;
    await this.refresh();
    await this.context.connections.sweep(this.installed());
  }

  /** Brings what runs in line with what is stored and declared. */
  refresh(): Promise<void> {
    return this.oneAtATime(async () => {
      const stored = await this.context.store.all(this.declared);
      const gone = this.installed().filter((server) => !stored.some(({ id }) => id === server.id));
      await Promise.all(gone.map((server) => this.retire(server)));
      await Promise.all(stored.map((each) => this.follow(each)));
    });
  }

  async refreshPins(): Promise<void> {
    const counts = await this.context.store.pinCounts();
    for (const server of this.installed()) {
      if ((counts.get(server.id) ?? 0) === server.pins.count) continue;
      await server.pins.load();
      this.announceAll(server);
    }
  }

  /** Sets every server up in the background. */
  start(): void {
    for (const server of this.installed()) server.start();
  }

  /** Enabled or not. By name, so that lists have a stable order. */
  installed(): ManagedServer[] {
    return [...this.servers.values()];
  }

  /** Enabled or not, so only for admins. */
  named(name: string): ManagedServer {
    const server = this.servers.get(name);
    if (!server)
      throw new NotFoundError(
        `There is no server named ${quoted(name)}.${didYouMean(name, [...this.servers.keys()])}`,
      );
    return server;
  }

  /** Those that clients may reach. */
  all(): ManagedServer[] {
    return this.installed().filter(({ isEnabled }) => isEnabled);
  }

  /** To a client, a server that is not enabled does not exist. */
  find(name: string | undefined): ManagedServer | undefined {
    const server = name === undefined ? undefined : this.servers.get(name);
    return server?.isEnabled ? server : undefined;
  }

  /** For work that reads a server and then changes it, so that two admins' changes cannot overwrite each other. */
  exclusively<T>(name: string, work: (server: ManagedServer) => Promise<T>): Promise<T> {
    return this.oneAtATime(() => work(this.named(name)));
  }

  async add(name: string, spec: ServerSpec, actor: Party, { enabled = true } = {}): Promise<ManagedServer> {
    await checkApiEntry(spec, this.context.sandboxes);
    return this.oneAtATime(async () => {
      if (this.servers.has(name)) throw new ConflictError(`There is already a server named "${name}".`);
      const id = randomUUID();
      const after = { name, enabled, ...entryOnRecord(spec) };
      const stored = await this.context.audit.change(
        { action: 'server.add', actor, server: { id, name }, before: undefined, after },
        () => this.context.store.add({ id, name, spec }, enabled),
      );
      const server = this.register(new ManagedServer(stored, this.context));
      server.start();
      return server;
    });
  }

  async remove(server: ManagedServer, actor: Party): Promise<void> {
    const { id, spec } = server;
    refuseIfDeclared(server, 'remove');
    const change = {
      action: 'server.remove',
      actor,
      server,
      before: entryOnRecord(spec),
      after: undefined,
    } as const;
    await this.context.audit.change(change, () => this.context.store.remove(id));
    await this.retire(server);
    await this.context.scans.forget(id);
    await this.context.connections.sweep(this.installed());
  }

  /** On every replica. */
  restart(server: ManagedServer): Promise<void> {
    this.emit('restarted', server);
    return server.restart();
  }

  async release(name: string, definition: Pinned): Promise<void> {
    const server = this.named(name);
    await server.pins.accept([definition]);
    this.announceAll(server);
  }

  usingSecret(secret: string): ManagedServer[] {
    return this.installed().filter(({ spec }) =>
      referencesOf(spec).some(({ kind, name }) => kind === 'secret' && name === secret),
    );
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.all(this.installed().map((server) => server.stop()));
  }

  private async follow(stored: StoredServer): Promise<void> {
    const server = this.withId(stored.id);
    if (!server || !canGoOn(server, stored)) {
      await this.bringUp(stored);
      return;
    }
    const isSame = server.isEnabled === stored.isEnabled && isDeepStrictEqual(server.classes, stored.classes);
    [server.isEnabled, server.grants, server.classes] = [stored.isEnabled, stored.grants, stored.classes];
    if (!isSame) this.announceAll(server);
  }

  /** Runs the server as it is now stored, in the place of any that runs under its id. The two never run at once. */
  private async bringUp(stored: StoredServer): Promise<ManagedServer> {
    await this.withId(stored.id)?.stop();
    const server = new ManagedServer(stored, this.context);
    await server.pins.load();
    for (const result of await this.context.scans.latest())
      if (result.serverId === server.id) server.scores.receive(result);
    this.register(server);
    if (!this.isStopped) server.start();
    this.announceAll(server);
    await this.context.connections.sweep(this.installed());
    return server;
  }

  /** One that only left the config file keeps its install, in case it comes back. */
  private async retire(server: ManagedServer): Promise<void> {
    this.servers.delete(server.name);
    this.announceAll(server);
    await server.stop();
    if (server.managedBy === 'api') await this.context.sandboxes.discard(server.id);
  }

  private register(server: ManagedServer): ManagedServer {
    this.servers = new Map(
      [...this.servers, [server.name, server] as const].sort(([a], [b]) => (a < b ? -1 : 1)),
    );
    return server;
  }

  private withId(id: string): ManagedServer | undefined {
    return this.installed().find((server) => server.id === id);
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

    const fall = fallOf(server.name, before, result);
    if (!fall || !this.isLeader()) return;
    this.context.alerts
      .raise({ server, kind: 'score-fell', ...fall })
      .catch((error: unknown) =>
        this.context.log.error({ server: server.name }, `Cannot raise an alert: ${messageOf(error)}`),
      );
  }
}

/** An install that another replica has made replaces this one's, so that all serve the same version. */
function canGoOn({ spec, isEnabled, provisioner }: ManagedServer, stored: StoredServer): boolean {
  const [ours, theirs] = [provisioner.installation?.digest, stored.installation?.digest];
  const isSameInstall = ours === undefined || theirs === undefined || ours === theirs;
  return isSameInstall && isDeepStrictEqual(spec, stored.spec) && (stored.isEnabled || !isEnabled);
}
