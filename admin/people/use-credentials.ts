import { request, withQuery } from '../api/request.js';
import { useRead, type Reading } from '../api/use-read.js';
import { ADMINS, useIsAmong } from '../app/roles.js';

export type Whose = 'own' | 'everyone' | { readonly user: string };

interface Credentials<Item> extends Reading<Item[]> {
  readonly mayChange: boolean;
  readonly revoke: (id: string) => Promise<void>;
}

/** Tokens, or the grants of clients that signed in. One's own have routes that need no role. */
export function useCredentials<Item>(kind: 'tokens' | 'grants', whose: Whose): Credentials<Item> {
  const path = whose === 'own' ? `account/${kind}` : kind;
  return {
    ...useRead<Item[]>(withQuery(path, typeof whose === 'object' ? whose : {})),
    mayChange: useIsAmong(ADMINS) || whose === 'own',
    revoke: (id) => request('DELETE', `${path}/${encodeURIComponent(id)}`),
  };
}
