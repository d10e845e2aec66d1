import { setTimeout as sleep } from 'node:timers/promises';
import type { ConnectionStore, StoredConnection } from './connection-store.js';
import { type Grant, ProviderError, type Terms, type Tokens } from './grant.js';
import { HeldToken } from './held-token.js';

const POLL_MS = 50;
/** Longer than another replica's claim can last. */
const WAIT_FOR_REPLICA_MS = 35_000;

export interface AccountOptions {
  readonly store: ConnectionStore;
  /** Whether its client is one that an admin set up, and so can repair. */
  readonly hasDeclaredClient: boolean;
  refresh(terms: Terms, token: string): Promise<Grant>;
  /** Sees every grant before it is used. */
  onGrant(grant: Grant): void;
  onExpired(cause: string): void;
  /** What to throw once it is of no more use. */
  unusable(): Error;
}

/** One stored connection, kept alive with its refresh token. */
export class Account {
  readonly token: HeldToken = new HeldToken({ current: () => this.tokens, renew: () => this.renew() });
  /** When the person connected it. A row with another time is another connection. */
  readonly since: number;

  constructor(
    public stored: StoredConnection,
    private readonly options: AccountOptions,
  ) {
    this.since = stored.connectedAt.getTime();
    this.adopt(stored);
  }

  /** One that has no refresh token is used to its very end. */
  private get tokens(): Tokens | undefined {
    const tokens = this.stored.grant?.tokens;
    return tokens && tokens.refresh === undefined ? { ...tokens, renewAt: tokens.expiresAt } : tokens;
  }

  get isUsable(): boolean {
    const { tokens } = this;
    return (
      tokens !== undefined && (tokens.refresh !== undefined || Date.now() < (tokens.expiresAt ?? Infinity))
    );
  }

  adopt(stored: StoredConnection): void {
    if (stored.grant) this.options.onGrant(stored.grant);
    this.stored = stored;
  }

  /** Of several replicas one refreshes, and the others wait for what it stores. */
  private async renew(): Promise<Tokens> {
    const { store } = this.options;
    const { serverId, owner, binding, revision: due } = this.stored;
    const deadline = Date.now() + WAIT_FOR_REPLICA_MS;
    for (let renewed: StoredConnection | undefined; Date.now() < deadline;) {
      const { stored, tokens } = this;
      if (!stored.grant || !tokens) throw this.options.unusable();
      if (renewed || (stored.revision !== due && Date.now() < (tokens.renewAt ?? Infinity))) return tokens;
      if (await store.claim(stored)) renewed = await this.refresh(stored, stored.grant);
      const [current] = renewed ? [renewed] : await store.find({ serverId, owner, binding });
      if (current?.revision === stored.revision) await sleep(POLL_MS);
      else this.adopt(current ?? { ...stored, grant: undefined });
    }
    throw new ProviderError('Another replica has not finished renewing the token.');
  }

  private async refresh(stored: StoredConnection, grant: Grant): Promise<StoredConnection | undefined> {
    const { store } = this.options;
    if (grant.tokens.refresh === undefined) return this.expire(stored, 'The provider gave no refresh token.');
    let renewed: Grant;
    try {
      renewed = await this.options.refresh(grant, grant.tokens.refresh);
    } catch (error) {
      if (error instanceof ProviderError && this.isFinal(error)) return this.expire(stored, error.message);
      await store.release(stored);
      throw error;
    }
    // The old refresh token is spent. Should the database fail now, the new one lives on here.
    if (this.stored.revision === stored.revision) this.adopt({ ...this.stored, grant: renewed });
    return store.replace(stored, renewed);
  }

  private isFinal({ code }: ProviderError): boolean {
    return code === 'invalid_grant' || (code === 'invalid_client' && !this.options.hasDeclaredClient);
  }

  private async expire(stored: StoredConnection, cause: string): Promise<StoredConnection | undefined> {
    const expired = await this.options.store.replace(stored, undefined);
    if (expired) this.options.onExpired(cause);
    return expired;
  }
}
