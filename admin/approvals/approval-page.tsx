import { Box, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { useParams } from 'react-admin';
import type { Approval } from '../../core/model/consent.js';
import { useRead } from '../api/use-read.js';
import { ArgumentsSection } from '../calls/arguments-section.js';
import { subjectOf } from '../calls/wording.js';
import { Fact, Facts } from '../components/facts.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';
import { Time } from '../components/time.js';
import { DecisionSection } from './decision-section.js';

function RequestSection({ approval }: { approval: Approval }): ReactElement {
  const { actor, server, tool, target, method, rules, grantedBy, status, expiresAt } = approval;
  return (
    <Section title="Request">
      <Facts>
        <Fact label="User">
          <Literal>{actor}</Literal>
        </Fact>
        <Fact label="Server">
          <Literal>{server}</Literal>
        </Fact>
        <Fact label={tool === null ? 'Method' : 'Tool'}>
          <Literal>{tool ?? method}</Literal>
        </Fact>
        <Fact label="Target">{target && <Literal>{target}</Literal>}</Fact>
        <Fact label="Why it asks">
          <Stack sx={{ gap: 1 }}>
            {rules.map(({ id, reason }) => (
              <Box key={id}>
                {reason && <Typography>{revealHidden(reason)}</Typography>}
                <Typography color="textSecondary">
                  Rule <Literal>{id}</Literal>
                </Typography>
              </Box>
            ))}
          </Stack>
        </Fact>
        <Fact label="Granted by">{grantedBy.length > 0 && <Literal>{grantedBy.join(', ')}</Literal>}</Fact>
        <Fact label="Expires">
          {(status === 'pending' || status === 'granted') && (
            <>
              <RelativeTime iso={expiresAt} />, at <Time iso={expiresAt} show="clock" />
            </>
          )}
        </Fact>
      </Facts>
    </Section>
  );
}

export function ApprovalPage(): ReactElement {
  const { id = '' } = useParams();
  const {
    data: approval,
    error,
    isPending,
  } = useRead<Approval>(`approvals/${encodeURIComponent(id)}`, { live: true });
  return (
    <Page
      title={approval ? revealHidden(subjectOf(approval)) : 'Approval'}
      parent={{ label: 'Approvals', to: '/approvals' }}
      summary={
        approval && (
          <>
            Asked by {revealHidden(approval.actor)} on <Time iso={approval.createdAt} />
          </>
        )
      }
    >
      <LoadState error={error} isPending={isPending} />
      {approval && (
        // The buttons come last, so that the way to them leads past what is being granted.
        <Stack key={approval.id} sx={{ gap: 2.5, maxWidth: 760 }}>
          <RequestSection approval={approval} />
          {approval.argumentsText !== null && <ArgumentsSection call={approval} />}
          <DecisionSection approval={approval} />
        </Stack>
      )}
    </Page>
  );
}
