import type { ConnectionSummary, OAuthMode } from '../../core/model/connections.js';
import type { Account } from './account.js';
import type { ServerAccess } from './server-access.js';

export function summaryOf(
  access: ServerAccess,
  mode: OAuthMode,
  account: Account | undefined,
): ConnectionSummary {
  const grant = account?.stored.grant ?? access.ownGrant;
  return {
    server: access.server.name,
    mode,
    state: (account?.isUsable ?? grant) ? 'connected' : account ? 'expired' : 'none',
    user: account?.stored.userName ?? null,
    issuer: grant?.provider.issuer ?? null,
    scopes: grant?.scopes ?? [],
    connectedAt: account?.stored.connectedAt.toISOString() ?? null,
  };
}
