import { Button, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { Approval } from '../../core/model/consent.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { Actions } from '../components/actions.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { meaningOf, STATUSES } from './wording.js';

export function DecisionSection({ approval }: { approval: Approval }): ReactElement {
  const { id, status, mayGrant, mayRefuse, rememberMinutes: minutes } = approval;
  const { send, isPending, error } = useSend(
    ({ verb, ...body }: { verb: 'grant' | 'refuse'; minutes?: number }) =>
      request('POST', `approvals/${id}/${verb}`, body),
  );
  const inbox = useRead<Approval[]>(status === 'pending' ? null : 'approvals');
  const next = inbox.data?.find((other) => other.mayGrant && other.id !== id);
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
        {next && <LinkButton to={`/approvals/${next.id}`}>Next waiting call</LinkButton>}
      </Actions>
      {mayRemember && (
        <Typography variant="body2" color="textSecondary">
          For those {period}, this user’s calls to it run without asking, with other arguments too.
        </Typography>
      )}
    </Section>
  );
}
