import { hashOf, type Person } from '../identity/principal.js';
import type { Users } from '../identity/users.js';
import { assertionOf, scopesOf } from './claims.js';
import { endpointNamedBy } from './endpoints.js';
import type { OutsideUsers } from './outside-users.js';
import type { ProviderLinks } from './provider-links.js';

/** A signature is checked again after this long, so that a key which the provider withdraws stops working. */
const VERIFIED_FOR_MS = 300_000;
const MAX_REMEMBERED = 10_000;

/** A company provider's JWT whose signature is good. */
export interface CompanyToken {
  /** Shared by every token of one user and client. */
  readonly tokenId: string;
  readonly holder: Person;
  readonly expiresAt: number;
  readonly endpoints: readonly string[] | 'all';
  /** Set where it lacks one of them. */
  readonly neededScopes: readonly string[] | undefined;
}

/** Checking a signature costs more than the rest of a call's admission, so the outcome is remembered. */
export class CompanyTokens {
  private readonly remembered = new Map<string, { outcome: Promise<CompanyToken | string>; until: number }>();

  constructor(
    private readonly links: ProviderLinks,
    private readonly outsideUsers: OutsideUsers,
    private readonly users: Users,
    private readonly publicUrl: () => string,
  ) {}

  /** Resolves to a sentence where the token is refused. */
  check(token: string): Promise<CompanyToken | string> {
    const hash = hashOf(token);
    const known = this.remembered.get(hash);
    if (known && known.until > Date.now()) return known.outcome;

    const outcome = this.verify(token);
    const forget = (): boolean => this.remembered.delete(hash);
    forget();
    this.remembered.set(hash, { outcome, until: Date.now() + VERIFIED_FOR_MS });
    outcome.then((found) => (typeof found === 'string' ? forget() : this.prune()), forget);
    return outcome;
  }

  /** The oldest come first. */
  private prune(): void {
    for (const [hash, { until }] of this.remembered) {
      if (until > Date.now() && this.remembered.size <= MAX_REMEMBERED) return;
      this.remembered.delete(hash);
    }
  }

  private async verify(token: string): Promise<CompanyToken | string> {
    const { verifyJwt } = await import('./verify-jwt.js');
    const verified = await verifyJwt(token, await this.links());
    if (typeof verified === 'string') return verified;
    const { link, claims } = verified;
    const { audiences, requiredScopes } = link.settings;

    const named = [claims.aud].flat().filter((audience) => typeof audience === 'string');
    const endpoints = named.some((audience) => audiences.includes(audience))
      ? 'all'
      : named.flatMap((audience) => endpointNamedBy(audience, this.publicUrl()) ?? []);
    if (endpoints.length === 0) return "The token's audience is not this gateway.";
    const expiresAt = (claims.exp ?? 0) * 1000;
    if (expiresAt <= Date.now()) return 'The token has expired.';
    const assertion = assertionOf(claims, link.settings);
    if (!assertion) return 'The token names no usable subject.';

    const userId = await this.outsideUsers.admit(link.name, assertion);
    const scopes = scopesOf(claims);
    return {
      tokenId: `${userId}.${hashOf(JSON.stringify(claims.client_id ?? claims.azp ?? claims.cid ?? claims.appid ?? '')).slice(0, 16)}`,
      holder: this.users.person(userId, assertion.groups ?? []),
      expiresAt,
      endpoints,
      neededScopes: requiredScopes.every((scope) => scopes.includes(scope)) ? undefined : requiredScopes,
    };
  }
}
