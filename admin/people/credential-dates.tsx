import type { ReactElement } from 'react';
import type { TokenRecord } from '../../core/model/identity.js';
import { RelativeTime } from '../components/relative-time.js';

export function CredentialDates({
  createdAt,
  lastUsedAt,
  expiresAt,
}: Pick<TokenRecord, 'createdAt' | 'lastUsedAt' | 'expiresAt'>): ReactElement {
  return (
    <div>
      Made <RelativeTime iso={createdAt} /> ·{' '}
      {lastUsedAt ? (
        <>
          used <RelativeTime iso={lastUsedAt} />
        </>
      ) : (
        'never used'
      )}{' '}
      ·{' '}
      {expiresAt ? (
        <>
          expires <RelativeTime iso={expiresAt} />
        </>
      ) : (
        'never expires'
      )}
    </div>
  );
}
