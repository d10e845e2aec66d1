import type { Token as Row } from '../../core/db/generated/client.js';
import { TOKEN_KINDS } from '../../core/model/api.js';
import type { CredentialKind, Person, Principal } from './principal.js';

/** A credential as it is held in memory. Times are in milliseconds. */
export interface Credential {
  readonly id: string;
  readonly kind: CredentialKind;
  readonly holder: Person;
  readonly principal: Principal;
  readonly expiresAt: number;
  /** The one endpoint that an OAuth grant is for. */
  readonly endpoint?: string;
  /** The grant that an access token stands for. */
  readonly grantId?: string;
  /** Absent where nothing is stored. */
  stored?: { readonly hash: string; lastUsedAt: number };
}

export function unstoredCredential(id: string, kind: CredentialKind, holder: Person): Credential {
  // `servers` is always present, so that one principal spread over another leaves no scope behind.
  return {
    id,
    kind,
    holder,
    principal: { user: holder, tokenId: id, servers: undefined },
    expiresAt: Infinity,
  };
}

export function credentialOf(row: Row, holder: Person): Credential {
  return {
    id: row.id,
    kind: row.kind as CredentialKind,
    holder,
    principal: { user: holder, tokenId: row.id, servers: row.servers.length > 0 ? row.servers : undefined },
    expiresAt: row.expiresAt?.getTime() ?? Infinity,
    endpoint: row.endpoint ?? undefined,
    grantId: row.grantId ?? undefined,
    stored: { hash: row.hash, lastUsedAt: row.lastUsedAt?.getTime() ?? 0 },
  };
}

export function isInForce({ expiresAt, holder }: Credential): boolean {
  return expiresAt > Date.now() && holder.state === 'active';
}

/** One that a person made and keeps, and so deserves to be told that it has expired. */
export function isToken(kind: string): boolean {
  return TOKEN_KINDS.some((candidate) => candidate === kind);
}
