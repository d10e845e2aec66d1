import { hash } from 'node:crypto';
import type { Role, TokenKind } from '../../core/model/api.js';
import type { UserState } from '../../core/model/identity.js';

export interface User {
  readonly id: string;
  readonly name: string;
  readonly groups: readonly string[];
  readonly roles: readonly Role[];
}

/** A user as the directory hands it out. It follows every change, so whoever holds one never holds old groups. */
export interface Person extends User {
  readonly state: UserState;
}

/**
 * Besides tokens: a console's cookie, the one-time code that is exchanged for it, a user's consent to an
 * OAuth client, and the access tokens that stand for that consent.
 */
export type CredentialKind = TokenKind | 'console' | 'sign-in' | 'grant' | 'access';

/** Who made a request, and with which credential. */
export interface Principal {
  readonly user: User;
  /** The same for every access token that an OAuth client gets by refreshing. */
  readonly tokenId: string;
  /** Set where the credential reaches only these servers, by name. */
  readonly servers?: readonly string[];
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1];
}

/** Tokens are 256 random bits, so a plain hash is as good as a slow one. */
export function hashOf(token: string): string {
  return hash('sha256', token);
}

/** Why this person gets nothing, in words for them. */
export function whyInactive({ name, state }: Person): string {
  return state === 'disabled'
    ? `The user ${name} is disabled.`
    : `${name} is signed in, but is in no group yet. Ask an admin to map one of your groups, or to add you to one.`;
}
