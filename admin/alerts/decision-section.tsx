import { Button, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { Alert } from '../../core/model/alerts.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { Actions } from '../components/actions.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { meaningOf, STATUSES } from './wording.js';

export function DecisionSection({ alert }: { alert: Alert }): ReactElement {
  const isAdmin = useIsAmong(ADMINS);
  const { send, isPending, error } = useSend((verb: 'accept' | 'dismiss') =>
    request('POST', `alerts/${alert.id}/${verb}`),
  );
  const isOpen = alert.status === 'open';
  const holds = alert.subject !== null;
  // The button that draws the eye must not be the one that lets a poisoned tool in.
  const isGrave = alert.severity === 'high';
  return (
    <Section title="Decision" action={<StatusChip {...STATUSES[alert.status]} />}>
      <Typography role="status">{meaningOf(alert)}</Typography>
      <Actions error={error}>
        {isAdmin && holds && (isOpen || alert.status === 'dismissed') && (
          <Button
            variant={isGrave ? 'outlined' : 'contained'}
            disabled={isPending}
            onClick={() => send('accept')}
          >
            Accept
          </Button>
        )}
        {isAdmin && isOpen && (
          <Button
            variant={isGrave ? 'contained' : 'outlined'}
            disabled={isPending}
            onClick={() => send('dismiss')}
          >
            {holds ? 'Keep holding' : 'Dismiss'}
          </Button>
        )}
      </Actions>
    </Section>
  );
}
