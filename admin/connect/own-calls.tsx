import { Button, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { LinkBase, useGetIdentity } from 'react-admin';
import type { OwnCall, OwnCallPage } from '../../core/model/calls.js';
import type { Approval } from '../../core/model/consent.js';
import { withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { awaitedBy } from '../approvals/wording.js';
import { DECISIONS, groundsOf, OUTCOMES, subjectOf } from '../calls/wording.js';
import { revealHidden } from '../components/hidden-characters.js';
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
              <Button size="small" variant={approval.mayGrant ? 'contained' : 'text'} component={LinkBase} to={`/approvals/${approval.id}`} sx={{ mx: 0.625 }}>
                {approval.mayGrant ? 'Review' : 'Open'}
              </Button>
            }
          >
            Waits for {approval.mayGrant ? 'your confirmation' : revealHidden(awaitedBy(approval))} · expires <RelativeTime iso={approval.expiresAt} />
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
  const [cursors, setCursors] = useState<string[]>([]);
  const path = withQuery('me/calls', { limit: CALLS_PER_PAGE, cursor: cursors.at(-1) });
  const { data, error, isPending } = useRead<OwnCallPage>(path, { live: cursors.length === 0, keep: true });
  const older = data?.nextCursor;
  const paging = (cursors.length > 0 || older) && (
    <Stack direction="row">
      <Button size="small" disabled={cursors.length === 0} onClick={() => setCursors(cursors.slice(0, -1))}>
        Newer
      </Button>
      <Button size="small" disabled={!older || older === cursors.at(-1)} onClick={() => older && setCursors([...cursors, older])}>
        Older
      </Button>
    </Stack>
  );
  const empty = <Typography color="textSecondary">None yet. Once your client is set up, its first call shows here.</Typography>;
  return (
    <Section title="Your calls" action={paging}>
      <LoadState error={error} isPending={isPending} />
      {data && <Rows items={data.calls} empty={empty}>{callRow}</Rows>}
    </Section>
  );
}
