import { EventEmitter } from 'node:events';
import type { Logger } from 'pino';
import { digestOf } from '../../core/json/write.js';
import type { OAuthMode } from '../../core/model/connections.js';
import { messageOf } from '../../core/model/errors.js';
import type { ServerDefinition } from '../../core/model/server.js';
import { secureUrl } from '../../core/model/urls.js';
import type { Outbound } from '../../core/net/outbound.js';
import type { KnownSecrets } from '../../core/secrets/known-secrets.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';
import { AccessError } from '../../core/upstream/errors.js';
import type { Bearer } from '../../core/upstream/transports/http-endpoint.js';
import type { Audit } from '../audit/audit.js';
import { Account } from './account.js';
import { bearerChallenge, scopesIn } from './challenge.js';
import type { ConnectionStore, StoredConnection } from './connection-store.js';
import { type Grant, ProviderError } from './grant.js';
import { HeldToken } from './held-token.js';
import type { OAuthClient } from './oauth-client.js';
import { connectLink } from './own-urls.js';

const SHARED = 'shared';

export interface AccessOptions {
  readonly store: ConnectionStore;
  readonly outbound: Outbound;
  readonly secrets: SecretStore;
  readonly known: KnownSecrets;
  readonly audit: Audit;
  readonly publicUrl: () => string;
  readonly log: Logger;
}

/** The accounts with which one server is called. `changed` names the user whose account it was, or nobody for all. */
export class ServerAccess extends EventEmitter<{ changed: [userId: string | undefined] }> {
  /** Tokens are good only for the entry that they were obtained for. */
  readonly binding: string;
  /** By owner, oldest first. */
  readonly accounts = new Map<string, Account>();
  /** With client credentials. It can be had again at any time, so it is not stored. */
  ownGrant: Grant | undefined;
  /** Set where the entry is silent, and the server has turned out to demand OAuth. */
  isDemanded = false;
  private readonly ownToken = new HeldToken({
    current: () => this.ownGrant?.tokens,
    renew: async () => {
      this.ownGrant = await (await this.client()).clientCredentials();
      this.conceal(SHARED, this.ownGrant);
      return this.ownGrant.tokens;
    },
  });

  constructor(
    readonly server: ServerDefinition,
    private readonly options: AccessOptions,
  ) {
    super();
    const { url, oauth } = server.spec;
    const mode = oauth?.mode ?? (this.mayDemand ? 'per-user' : 'off');
    this.binding = digestOf({ url, mode, issuer: oauth?.issuer, clientId: oauth?.clientId });
  }

  get mode(): OAuthMode | undefined {
    const declared = this.server.spec.oauth?.mode;
    if (declared) return declared === 'off' ? undefined : declared;
    return this.isDemanded || this.accounts.size > 0 ? 'per-user' : undefined;
  }

  /** Whether the entry leaves it to the server. Headers are taken to be the credentials that the admin meant. */
  get mayDemand(): boolean {
    const { url, oauth, headers, inlineSecrets, instances } = this.server.spec;
    const hasCredentials = Object.keys(headers).length > 0 || inlineSecrets;
    return !oauth && !hasCredentials && instances !== 'shared' && secureUrl.safeParse(url).success;
  }

  get link(): string {
    return connectLink(this.options.publicUrl(), this.server.name);
  }

  /** Loaded on first use: a gateway with no OAuth servers never pays for the library. */
  async client(): Promise<OAuthClient> {
    const { OAuthClient } = await import('./oauth-client.js');
    return new OAuthClient(this.server.spec, this.options.outbound, this.options.secrets);
  }

  async load(): Promise<void> {
    if (!this.mayDemand && !this.mode) return;
    const found = await this.options.store.find({ serverId: this.server.id, binding: this.binding });
    for (const stored of found) this.keep(stored);
  }

  /** Takes in what another replica has connected, renewed or dropped. */
  async refresh(): Promise<void> {
    if (!this.mayDemand && !this.mode) return;
    const held = new Map([...this.accounts].map(([owner, { stored }]) => [owner, stored.revision]));
    const rows = await this.options.store.find({ serverId: this.server.id, binding: this.binding });
    const found = new Map(rows.map((stored) => [stored.owner, stored]));
    for (const owner of new Set([...held.keys(), ...found.keys()])) {
      const [account, stored] = [this.accounts.get(owner), found.get(owner)];
      // What changed here during the reading is newer than what was read.
      if (account?.stored.revision !== held.get(owner)) continue;
      if (!stored) this.dropped(owner);
      else if (account?.since !== stored.connectedAt.getTime()) this.connected(stored);
      // At the same revision, the tokens here may be ones that could not be stored.
      else
        account.adopt(
          stored.revision === held.get(owner) ? { ...stored, grant: account.stored.grant } : stored,
        );
    }
  }

  /** Whose accounts the gateway may list with, oldest first. A disabled user's is left alone. */
  async listers(): Promise<string[]> {
    const usable = [...this.accounts].filter(([, account]) => account.isUsable).map(([owner]) => owner);
    const disabled = new Set(await this.options.store.disabledUsers());
    return usable.filter((owner) => !disabled.has(owner));
  }

  ownerFor(userId: string): string {
    return this.mode === 'per-user' ? userId : SHARED;
  }

  /** Gets the token ready before a call is recorded, since the call cannot be sent a second time. */
  async prepare(userId: string): Promise<void> {
    if (this.mode) await this.tokenOf(this.ownerFor(userId));
  }

  /** Undefined for a server that does not use OAuth. */
  bearerOf(owner: string): Bearer | undefined {
    return (
      this.mode && {
        token: () => this.tokenOf(owner),
        refused: (token, status, challenge) => this.explainRefusal(owner, token, status, challenge),
      }
    );
  }

  notConnected(): AccessError {
    const remedy =
      this.mode === 'shared'
        ? `has no working account. Ask an admin to open ${this.link} and connect one`
        : `needs the user's own account. Ask the user to open ${this.link} and connect it, then try again`;
    return new AccessError('not-connected', remedy);
  }

  connected(stored: StoredConnection): void {
    this.keep(stored);
    this.announce(stored.owner);
  }

  dropped(owner: string): void {
    // The server still demands it when the last account has gone.
    this.isDemanded = this.mayDemand;
    this.accounts.delete(owner);
    this.announce(owner);
  }

  /** A renewal that is under way may hold the only copy of the next refresh token. */
  async stop(): Promise<void> {
    await Promise.allSettled([...this.accounts.values()].flatMap(({ token }) => token.renewal ?? []));
  }

  private announce(owner: string): void {
    this.emit('changed', owner === SHARED ? undefined : owner);
  }

  private keep(stored: StoredConnection): void {
    const { server } = this;
    const { owner, userName: user } = stored;
    const account = new Account(stored, {
      store: this.options.store,
      hasDeclaredClient: server.spec.oauth?.clientId !== undefined,
      refresh: async (terms, token) => (await this.client()).refresh(terms, token),
      onGrant: (grant) => this.conceal(owner, grant),
      onExpired: (cause) =>
        this.options.audit.note({ action: 'connection.expired', server, details: { user, cause } }),
      unusable: () => this.notConnected(),
    });
    this.accounts.set(owner, account);
  }

  private conceal(owner: string, { tokens, client }: Grant): void {
    const values = [tokens.access, tokens.refresh, client.secret].filter((value) => value !== undefined);
    this.options.known.hold(`${this.server.id} ${owner}`, values);
  }

  private heldBy(owner: string): HeldToken | undefined {
    return this.mode === 'client-credentials' ? this.ownToken : this.accounts.get(owner)?.token;
  }

  private async tokenOf(owner: string): Promise<string> {
    const held = this.heldBy(owner);
    if (!held) throw this.notConnected();
    return held.get().catch((error: unknown) => {
      if (error instanceof AccessError) throw error;
      const isProviders = error instanceof ProviderError;
      const cause = isProviders ? 'its OAuth provider gave no token' : 'no token could be had for it';
      this.options.log.warn({ server: this.server.name }, `Cannot obtain a token: ${messageOf(error)}`);
      throw new AccessError('no-token', `cannot be called for now, because ${cause}`, messageOf(error));
    });
  }

  private explainRefusal(
    owner: string,
    token: string,
    status: number,
    header: string,
  ): AccessError | undefined {
    const account = this.accounts.get(owner);
    const who = this.mode === 'shared' ? 'an admin' : 'the user';
    const again = `${who} must open ${this.link} and connect again`;
    if (status === 401) {
      this.heldBy(owner)?.refuse(token);
      const remedy = account ? `. If it refuses the next one too, ${again}` : '';
      return new AccessError('token-refused', `refused its access token, which will be renewed${remedy}`);
    }
    const challenge = bearerChallenge(header);
    if (!account || challenge.get('error') !== 'insufficient_scope') return undefined;
    this.want(account, challenge.get('scope') ?? '');
    return new AccessError('scope-missing', `needs more permissions for this, so ${again}`);
  }

  private want(account: Account, scopes: string): void {
    const { stored } = account;
    const wantedScopes = scopesIn(
      [scopes, ...stored.wantedScopes, ...(stored.grant?.scopes ?? [])].join(' '),
    );
    account.adopt({ ...stored, wantedScopes });
    this.options.store.want(stored, wantedScopes).catch((error: unknown) => {
      this.options.log.warn(
        { server: this.server.name },
        `Cannot note the missing scopes: ${messageOf(error)}`,
      );
    });
  }
}
