/** Whose account a remote server is called with: each user's own, one that an admin connects, or the gateway's. */
export const OAUTH_MODES = ['per-user', 'shared', 'client-credentials'] as const;
export type OAuthMode = (typeof OAUTH_MODES)[number];

/** `expired` means that the provider no longer renews it, so it must be connected again. */
export type ConnectionState = 'connected' | 'expired' | 'none';

/** One account at a remote server. Its tokens are never shown. */
export interface ConnectionSummary {
  readonly server: string;
  readonly mode: OAuthMode;
  readonly state: ConnectionState;
  /** Who connected it. Null while nobody has, and for client credentials. */
  readonly user: string | null;
  readonly issuer: string | null;
  readonly scopes: readonly string[];
  readonly connectedAt: string | null;
}

export interface OwnConnection extends ConnectionSummary {
  /** Whether the caller may connect and disconnect it. */
  readonly mayChange: boolean;
  /** The console's page for that. It holds no secret. */
  readonly link: string;
}

export interface ServerConnections {
  /** Null for a server that does not use OAuth. */
  readonly mode: OAuthMode | null;
  /** What to register at a provider that wants its clients registered in advance. */
  readonly redirectUri: string;
  readonly connections: readonly ConnectionSummary[];
}

export interface ConnectionStart {
  /** The provider's page. It works only in the browser that asked for it. */
  readonly url: string;
}
