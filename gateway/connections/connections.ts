import type { PrismaClient } from '../../core/db/generated/client.js';
import type { JsonObject } from '../../core/json/value.js';
import { ConflictError, ForbiddenError, messageOf } from '../../core/model/errors.js';
import type { ServerDefinition } from '../../core/model/server.js';
import { Outbound } from '../../core/net/outbound.js';
import type { Keys } from '../../core/secrets/keys.js';
import type { Party } from '../audit/events.js';
import type { Account } from './account.js';
import { type Attempt, Attempts } from './attempts.js';
import { ConnectionStore } from './connection-store.js';
import type { Grant } from './grant.js';
import { type OwnUrls, ownUrls } from './own-urls.js';
import { type AccessOptions, ServerAccess } from './server-access.js';

export interface ConnectionsOptions extends Omit<AccessOptions, 'store' | 'outbound'> {
  readonly prisma: PrismaClient;
  readonly keys: Keys;
  /** Read for proxy settings. */
  readonly env: NodeJS.ProcessEnv;
}

/** Connects accounts at remote servers and drops them, on record. */
export class Connections {
  readonly outbound: Outbound;
  readonly attempts: Attempts;
  private readonly store: ConnectionStore;

  constructor(private readonly options: ConnectionsOptions) {
    const { prisma, keys, env, secrets } = options;
    this.outbound = new Outbound(env);
    this.attempts = new Attempts(prisma, keys);
    this.store = new ConnectionStore(prisma, keys);
    secrets.resealWith(() => this.store.reseal());
  }

  get publicUrl(): string {
    return this.options.publicUrl();
  }

  get urls(): OwnUrls {
    return ownUrls(this.publicUrl);
  }

  accessTo(server: ServerDefinition): ServerAccess {
    return new ServerAccess(server, { ...this.options, store: this.store, outbound: this.outbound });
  }

  /** Returns the provider's page, and the secret without which the return from it counts for nothing. */
  async begin(access: ServerAccess, user: Party): Promise<{ url: string; state: string; secret: string }> {
    const wanted = access.accounts.get(access.ownerFor(user.id))?.stored.wantedScopes ?? [];
    const { url, authorization } = await (await access.client()).begin(this.urls, wanted);
    const attempt = {
      server: partyOf(access.server),
      binding: access.binding,
      user: partyOf(user),
      authorization,
    };
    return { url, state: authorization.state, secret: await this.attempts.open(attempt) };
  }

  /** `query` is what the provider sent the browser back with. */
  async finish(
    access: ServerAccess,
    { server, binding, user, authorization }: Attempt,
    query: string,
  ): Promise<void> {
    if (server.id !== access.server.id || binding !== access.binding || !access.mode)
      throw new ConflictError(`The entry of "${server.name}" has changed in the meantime.`);
    if ((await this.store.disabledUsers()).includes(user.id))
      throw new ForbiddenError('Your account has been disabled.');
    const grant = await (
      await access.client()
    ).finish(authorization, new URL(`${this.urls.callback}${query}`));
    const owner = access.ownerFor(user.id);
    const earlier = access.accounts.get(owner)?.stored;
    const change = {
      action: 'connection.add',
      actor: user,
      server,
      before: earlier && onRecord(access, earlier.userName, earlier.grant),
      after: onRecord(access, user.name, grant),
    } as const;
    const key = { serverId: server.id, owner, binding };
    access.connected(await this.options.audit.change(change, () => this.store.put(key, user.name, grant)));
  }

  /** The provider is asked to revoke the tokens too. They are gone from here whatever it says. */
  async drop(access: ServerAccess, account: Account, actor: Party): Promise<void> {
    const { server } = access;
    const { serverId, owner, userName } = account.stored;
    const before = onRecord(access, userName, account.stored.grant);
    await this.options.audit.change(
      { action: 'connection.remove', actor, server, before, after: undefined },
      () => this.store.remove({ serverId, owner }),
    );
    access.dropped(owner);
    const { grant } = account.stored;
    if (!grant) return;
    await (await access.client()).revoke(grant).catch((error: unknown) => {
      this.options.log.warn({ server: server.name }, `Cannot revoke a dropped token: ${messageOf(error)}`);
    });
  }

  /** Deletes the connections of servers that are gone, or whose entries now lead elsewhere. */
  async sweep(installed: readonly ServerDefinition[]): Promise<void> {
    for (const { serverId, binding, name, users } of await this.store.holdings()) {
      const server = installed.find(({ id }) => id === serverId);
      // One that is installed but unknown here was added by another replica.
      if (name !== null && (!server || this.accessTo(server).binding === binding)) continue;
      const change = {
        action: 'connection.remove',
        server,
        before: { serverId, users },
        after: undefined,
      } as const;
      await this.options.audit.change(change, () => this.store.remove({ serverId, binding }));
    }
  }
}

function partyOf({ id, name }: Party): Party {
  return { id, name };
}

function onRecord({ mode }: ServerAccess, user: string, grant: Grant | undefined): JsonObject {
  return { mode, user, issuer: grant?.provider.issuer, scopes: grant?.scopes };
}
