import type { Json } from '../../core/json/value.js';
import { ConflictError } from '../../core/model/errors.js';
import type { ServerEntry } from '../../core/model/server-admin.js';
import type { ServerSpec } from '../../core/model/server.js';
import { CHANGE_KINDS } from '../../core/upstream/connection.js';
import type { Party } from '../audit/events.js';
import { checkApiEntry, editedSpec, refuseIfDeclared, specInForce } from './api-entry.js';
import { entryOnRecord } from './entry-on-record.js';
import type { ManagedServer, ServerContext } from './managed-server.js';
import type { GivenClass } from './risk.js';
import type { StoredServer } from './server-store.js';

/** An admin's changes to an installed server, each on record first. Make them within `ServerRegistry.exclusively`. */
export class ServerEditor {
  constructor(
    private readonly context: Pick<ServerContext, 'announce' | 'audit' | 'sandboxes' | 'store'>,
    /** Runs the server as it is now stored, in the place of the one that runs. */
    private readonly bringUp: (stored: StoredServer) => Promise<ManagedServer>,
  ) {}

  async entryOf(server: ManagedServer): Promise<ServerEntry> {
    const entry = entryOnRecord(specInForce(server)) as ServerSpec;
    return { entry, revision: await this.context.store.revisionOf(server.id) };
  }

  /** The server keeps its id and its pins, so whatever the new entry makes it list differently is held. */
  async edit(server: ManagedServer, { entry, revision }: ServerEntry, actor: Party): Promise<ManagedServer> {
    const { audit, sandboxes, store } = this.context;
    refuseIfDeclared(server, 'change');
    const overtaken = new ConflictError(`Someone changed the entry of "${server.name}" after you read it.`);
    if (revision !== (await store.revisionOf(server.id))) throw overtaken;
    const current = specInForce(server);
    const spec = editedSpec(current, entry);
    await checkApiEntry(spec, sandboxes);
    const [before, after] = [current, spec].map(entryOnRecord);
    await audit.change({ action: 'server.edit', actor, server, before, after }, async () => {
      if (!(await store.saveEntry(server.id, spec, revision))) throw overtaken;
    });
    return this.bringUp(await store.read(server.id));
  }

  /** Disabling also ends its processes, its sessions and the calls that wait for it. */
  async setEnabled(server: ManagedServer, enabled: boolean, actor: Party): Promise<ManagedServer> {
    refuseIfDeclared(server, 'change');
    if (server.isEnabled === enabled) return server;
    const action = enabled ? 'server.enable' : 'server.disable';
    await this.context.audit.change(
      { action, actor, server, before: { enabled: !enabled }, after: { enabled } },
      () => this.context.store.saveEnabled(server.id, enabled),
    );
    server.isEnabled = enabled;
    this.context.announce({ server, kinds: CHANGE_KINDS });
    return enabled ? server : this.bringUp(await this.context.store.read(server.id));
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
    this.context.announce({ server, kinds: CHANGE_KINDS });
  }
}
