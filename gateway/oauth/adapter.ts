import { type Adapter, type AdapterPayload, errors, Provider } from 'oidc-provider';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import { networkOf, type Throttle, ThrottledError } from '../identity/throttle.js';
import type { RecordStore } from './record-store.js';

/** Anybody may register, so a client that no user lets in is soon forgotten. */
const NEW_CLIENT_SECONDS = 86_400;
/** In a quarter of an hour, so that a client stuck in a loop cannot fill the tables. */
const TOKENS_PER_GRANT = 1000;
/** A client's signed assertion is remembered until it expires, and anybody can register a key and sign them. */
const ASSERTIONS_PER_ADDRESS = 5000;
const ASSERTION_SECONDS = 2 * 3600;

export interface AdapterOptions {
  readonly store: RecordStore;
  readonly directory: Directory;
  readonly audit: Audit;
  readonly throttle: Throttle;
}

/**
 * Where oidc-provider keeps one kind of thing. Grants and access tokens are also credentials in the directory,
 * which has the last word on them, and which is all that a call has to ask.
 */
export class StoreAdapter implements Adapter {
  constructor(
    private readonly model: string,
    private readonly options: AdapterOptions,
  ) {}

  async upsert(id: string, payload: AdapterPayload, seconds?: number): Promise<void> {
    const { store, directory } = this.options;
    // The console's cookie is the only sign-in, so every request reaches the consent page.
    if (this.model === 'Session') return;
    if (this.model === 'ReplayDetection') {
      if (seconds === undefined || seconds > ASSERTION_SECONDS)
        throw new errors.InvalidClientAuth('the assertion lasts too long');
      await this.spend(`assertions from ${networkOf(Provider.ctx?.ip ?? '')}`, ASSERTIONS_PER_ADDRESS);
    }
    await store.put(this.model, id, payload, seconds ?? NEW_CLIENT_SECONDS);
    if (this.model !== 'AccessToken') return;
    await directory.issue(
      directory.users.person(payload.accountId ?? ''),
      'access',
      { grantId: payload.grantId },
      id,
    );
  }

  async find(id: string): Promise<AdapterPayload | undefined> {
    const { store, directory } = this.options;
    return this.model === 'Grant' && directory.wasRevoked(id) ? undefined : store.get(this.model, id);
  }

  /** Whoever presents a spent code or refresh token shares it with somebody, and we cannot tell which is the thief. */
  async consume(id: string): Promise<void> {
    const { store, directory } = this.options;
    const { grantId = '' } = (await store.get(this.model, id)) ?? {};
    await this.spend(`tokens of ${grantId}`, TOKENS_PER_GRANT);
    const isRefresh = this.model === 'RefreshToken';
    if (await store.spend(this.model, id, isRefresh ? directory.settings.oauth.refreshGraceSeconds : 0))
      return;
    await this.endGrant(grantId, `its ${isRefresh ? 'refresh token' : 'code'} was used twice`);
    throw new errors.InvalidGrant('it was used before');
  }

  destroy(id: string): Promise<void> {
    return this.model === 'Grant'
      ? this.endGrant(id, 'its client gave it up')
      : this.options.store.remove(this.model, id);
  }

  revokeByGrantId(grantId: string): Promise<void> {
    return this.options.store.removeGrant(grantId);
  }

  async findByUid(): Promise<undefined> {}

  async findByUserCode(): Promise<undefined> {}

  private spend(key: string, limit: number): Promise<void> {
    return this.options.throttle.spend(key, limit).catch((error: unknown) => {
      throw error instanceof ThrottledError ? new errors.TemporarilyUnavailable(error.message) : error;
    });
  }

  private async endGrant(id: string, reason: string): Promise<void> {
    const { store, directory, audit } = this.options;
    await store.removeGrant(id);
    const user = directory.find(id)?.holder.name;
    if (user === undefined) return;
    const change = { before: { id, user, revoked: false }, after: { id, user, revoked: true, reason } };
    await audit.change({ action: 'grant.revoke', ...change }, () => directory.revoke(id));
  }
}
