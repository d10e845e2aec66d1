import { Button, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { Approval } from '../../core/model/consent.js';
import { useChange } from '../api/use-change.js';
import { Actions } from '../components/actions.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { meaningOf, STATUSES } from './wording.js';

export function DecisionSection({ approval }: { approval: Approval }): ReactElement {
  const { id, status, mayGrant, mayRefuse, rememberMinutes: minutes } = approval;
  const { send, isPending, error } = useChange('approvals', id);
  const mayRemember = mayGrant && minutes > 0;
  const period = countOf(minutes, 'minute');
  return (
    <Section title="Decision" action={<StatusChip {...STATUSES[status]} />}>
      <Typography role="status">{revealHidden(meaningOf(approval))}</Typography>
      <Actions error={error}>
        {mayGrant && (
          <Button variant="contained" disabled={isPending} onClick={() => send({ verb: 'grant' })}>
            Grant once
          </Button>
        )}
        {mayRemember && (
          <Button variant="outlined" disabled={isPending} onClick={() => send({ verb: 'grant', minutes })}>
            Allow for {period}
          </Button>
        )}
        {mayRefuse && (
          <Button
            variant="outlined"
            color="error"
            disabled={isPending}
            onClick={() => send({ verb: 'refuse' })}
          >
            {status === 'granted' ? 'Take the grant back' : 'Refuse'}
          </Button>
        )}
      </Actions>
      {mayRemember && (
        <Typography variant="body2" color="textSecondary">
          For those {period}, this user’s calls to it run without asking, with other arguments too.
        </Typography>
      )}
    </Section>
  );
}
