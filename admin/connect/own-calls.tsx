import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { useGetIdentity } from 'react-admin';
import type { OwnCall, OwnCallPage } from '../../core/model/calls.js';
import type { Approval } from '../../core/model/consent.js';
import { useRead } from '../api/use-read.js';
import { awaitedBy } from '../approvals/wording.js';
import { usePages } from '../audit/use-pages.js';
import { DECISIONS, groundsOf, OUTCOMES, subjectOf } from '../calls/wording.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { RelativeTime } from '../components/relative-time.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';

const CALLS_PER_PAGE = 8;

function titleOf(call: OwnCall | Approval): ReactElement {
  return (
    <>
      <Literal>{subjectOf(call)}</Literal>
      {call.server && ` on ${revealHidden(call.server)}`}
    </>
  );
}

/** Absent while none of the user's own calls waits. */
export function WaitingSection(): ReactElement | null {
  const name = useGetIdentity().identity?.fullName;
  const { data = [] } = useRead<Approval[]>('approvals', { live: true });
  const own = data.filter(({ actor }) => actor === name);
  if (own.length === 0) return null;
  return (
    <Section title="Your calls that wait">
      <Rows items={own}>
        {(approval) => (
          <Row
            key={approval.id}
            title={titleOf(approval)}
            actions={
              <LinkButton size="small" to={`/approvals/${approval.id}`}>
                {approval.mayGrant ? 'Review' : 'Open'}
              </LinkButton>
            }
          >
            Waits for {approval.mayGrant ? 'your confirmation' : revealHidden(awaitedBy(approval))} · expires{' '}
            <RelativeTime iso={approval.expiresAt} />
          </Row>
        )}
      </Rows>
    </Section>
  );
}

function callRow(call: OwnCall): ReactElement {
  const { id, time, decision, outcome, rules } = call;
  const grounds = groundsOf(call);
  const chips = (
    <>
      <StatusChip {...DECISIONS[decision]} />
      {outcome && outcome !== 'ok' && <StatusChip {...OUTCOMES[outcome]} />}
    </>
  );
  return (
    <Row key={id} title={titleOf(call)} chips={chips}>
      <RelativeTime iso={time} />
      {grounds && ` · ${grounds}${rules.length > 0 ? ` (${rules.join(', ')})` : ''}`}
    </Row>
  );
}

export function OwnCallsSection(): ReactElement {
  const { data, error, isPending, paging } = usePages<OwnCallPage>('me/calls', { limit: CALLS_PER_PAGE });
  const empty = (
    <Typography color="textSecondary">
      None yet. Once your client is set up, its first call shows here.
    </Typography>
  );
  return (
    <Section title="Your calls" action={paging}>
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Rows items={data.calls} empty={empty}>
          {callRow}
        </Rows>
      )}
    </Section>
  );
}
