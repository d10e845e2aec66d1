import { Alert } from '@mui/material';
import type { ReactElement } from 'react';
import type { LatestVerification } from '../../core/model/audit.js';
import { useRead } from '../api/use-read.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { LoadState } from '../components/load-state.js';
import { RelativeTime } from '../components/relative-time.js';

const REFRESH_MS = 60_000;

/** Whether the audit log verifies. */
export function LogStanding(): ReactElement {
  const { data, error } = useRead<{ latest: LatestVerification | null }>('audit/verification', {
    live: REFRESH_MS,
  });
  if (error) return <LoadState error={error} />;
  const latest = data?.latest;
  const action = (
    <LinkButton color="inherit" size="small" to="/calls/log">
      See the log
    </LinkButton>
  );
  if (!latest) {
    return (
      <Alert severity="info" role="status" action={action}>
        {data ? 'The audit log has not been verified yet.' : 'Verifying the audit log…'}
      </Alert>
    );
  }
  return (
    <Alert severity={latest.ok ? 'success' : 'error'} role="status" action={action}>
      <strong>The audit log {latest.ok ? 'verifies' : 'does not verify'}.</strong>{' '}
      {latest.damage
        ? `${revealHidden(latest.damage.message)} Checked`
        : `${countOf(latest.events, 'event')} checked`}{' '}
      <RelativeTime iso={latest.time} />.
    </Alert>
  );
}
