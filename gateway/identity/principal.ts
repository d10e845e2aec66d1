import type { Role, TokenKind } from '../../core/model/api.js';

export interface User {
  readonly id: string;
  readonly name: string;
  readonly groups: readonly string[];
  readonly roles: readonly Role[];
}

/** Besides tokens: a console's cookie, and the one-time code that is exchanged for it. */
export type CredentialKind = TokenKind | 'console' | 'sign-in';

/** Who made a request, and with which credential. */
export interface Principal {
  readonly user: User;
  readonly tokenId: string;
  /** Set where the credential reaches only these servers, by name. */
  readonly servers?: readonly string[];
}

export function bearerOf(authorization: string | undefined): string | undefined {
  return /^Bearer +(\S+) *$/i.exec(authorization ?? '')?.[1];
}
