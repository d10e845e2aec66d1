import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable, ListBase } from 'react-admin';
import type { Approval } from '../../core/model/consent.js';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';
import { previewOf, subjectOf } from '../calls/wording.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { Page } from '../components/page.js';
import { PAGE_SIZE, Paging } from '../components/paging.js';
import { Records } from '../components/records.js';
import { RelativeTime } from '../components/relative-time.js';
import { RowLink } from '../components/row-link.js';
import { StatusChip } from '../components/status-chip.js';
import { TwoLines } from '../components/two-lines.js';
import { awaitedBy } from './wording.js';

const Column = DataTable.Col<Approval>;

function pathOf({ id }: Approval): string {
  return `/approvals/${id}`;
}

function subjectCell(approval: Approval): ReactElement {
  return (
    <TwoLines detail={<Literal>{previewOf(approval)}</Literal>}>
      <RowLink to={pathOf(approval)}>
        <Literal>{subjectOf(approval)}</Literal>
      </RowLink>
    </TwoLines>
  );
}

function turnChip({ mayGrant }: Approval): ReactElement {
  return mayGrant ? (
    <StatusChip label="You can grant it" tone="warning" />
  ) : (
    <StatusChip label="Someone else" tone="neutral" />
  );
}

function awaitedCell(approval: Approval): ReactElement {
  return <TwoLines detail={revealHidden(awaitedBy(approval))}>{turnChip(approval)}</TwoLines>;
}

function compact(approval: Approval): ReactElement {
  return (
    <Stack sx={{ gap: 0.5 }}>
      <Stack direction="row" sx={{ justifyContent: 'space-between', gap: 1 }}>
        <Typography noWrap sx={{ fontWeight: 600 }}>
          <Literal>{subjectOf(approval)}</Literal>
        </Typography>
        {turnChip(approval)}
      </Stack>
      <Typography noWrap variant="body2">
        <Literal>{previewOf(approval)}</Literal>
      </Typography>
      <Typography noWrap variant="body2" color="textSecondary">
        {revealHidden(approval.actor)} · {approval.server} · expires <RelativeTime iso={approval.expiresAt} />
      </Typography>
    </Stack>
  );
}

export function ApprovalList(): ReactElement {
  const empty = (
    <EmptyState title="No call is waiting">
      When a rule holds a call for a person’s consent, it appears here by itself.
    </EmptyState>
  );
  return (
    <ListBase perPage={PAGE_SIZE} queryOptions={LIVE_QUERY_OPTIONS} storeKey={false}>
      <Page title="Approvals" summary="Calls that wait for a person. The oldest come first.">
        <Records pathOf={pathOf} compact={compact} empty={empty}>
          <Column label="Call" render={subjectCell} sx={{ width: '32%' }} />
          <Column label="Server" render={({ server }) => server} />
          <Column label="User" render={({ actor }) => revealHidden(actor)} />
          <Column label="Waits for" render={awaitedCell} sx={{ width: '26%' }} />
          <Column
            label="Expires"
            render={({ expiresAt }) => <RelativeTime iso={expiresAt} />}
            sx={{ width: 150 }}
          />
        </Records>
        <Paging />
      </Page>
    </ListBase>
  );
}
