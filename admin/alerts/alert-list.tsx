import { Stack, Tab, Tabs, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable, ListBase, useListContext } from 'react-admin';
import type { Alert } from '../../core/model/alerts.js';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { Page } from '../components/page.js';
import { PAGE_SIZE, Paging } from '../components/paging.js';
import { Records } from '../components/records.js';
import { RelativeTime } from '../components/relative-time.js';
import { RowLink } from '../components/row-link.js';
import { SEVERITIES } from '../components/severities.js';
import { StatusChip } from '../components/status-chip.js';
import { TwoLines } from '../components/two-lines.js';
import { KINDS, STATUSES, titleOf } from './wording.js';

const Column = DataTable.Col<Alert>;

function pathOf({ id }: Alert): string {
  return `/alerts/${id}`;
}

function severityCell({ severity }: Alert): ReactElement {
  return <StatusChip {...SEVERITIES[severity]} />;
}

function subjectCell(alert: Alert): ReactElement {
  return (
    <TwoLines detail={alert.server}>
      <RowLink to={pathOf(alert)}>
        <Literal>{titleOf(alert)}</Literal>
      </RowLink>
    </TwoLines>
  );
}

function kindCell({ kind, changes }: Alert): ReactElement {
  return <TwoLines detail={revealHidden(changes.map(({ path }) => path).join(', '))}>{KINDS[kind]}</TwoLines>;
}

function compact(alert: Alert): ReactElement {
  return (
    <Stack direction="row" sx={{ justifyContent: 'space-between', gap: 1 }}>
      <TwoLines detail={`${alert.server} · ${KINDS[alert.kind]}`}>
        <Typography component="span" sx={{ fontWeight: 600 }}>
          <Literal>{titleOf(alert)}</Literal>
        </Typography>
      </TwoLines>
      {severityCell(alert)}
    </Stack>
  );
}

function AlertsByStatus(): ReactElement {
  const { filterValues, setFilters } = useListContext();
  const status: string = filterValues.status ?? 'open';
  const empty = (
    <EmptyState title={`No ${status} alerts`}>
      An alert is raised when a server changes a tool, a prompt or its instructions, when a description looks
      harmful, when a Safety score falls into a lower band, and when the catalog has news of a server.
    </EmptyState>
  );
  return (
    <>
      <Tabs
        aria-label="Status"
        variant="scrollable"
        scrollButtons={false}
        value={status}
        onChange={(_event, chosen: string) => setFilters({ status: chosen })}
        sx={{ mt: -1, borderBottom: 1, borderColor: 'divider' }}
      >
        {Object.entries(STATUSES).map(([id, { label }]) => (
          <Tab key={id} value={id} label={label} sx={{ minWidth: 0, px: { xs: 1.125, sm: 2 } }} />
        ))}
      </Tabs>
      <Records pathOf={pathOf} compact={compact} empty={empty}>
        <Column label="Severity" render={severityCell} sx={{ width: 110 }} />
        <Column label="About" render={subjectCell} sx={{ width: '32%' }} />
        <Column label="What happened" render={kindCell} />
        <Column
          label="Raised"
          render={({ createdAt }) => <RelativeTime iso={createdAt} />}
          sx={{ width: 150 }}
        />
      </Records>
    </>
  );
}

export function AlertList(): ReactElement {
  return (
    <ListBase perPage={PAGE_SIZE} queryOptions={LIVE_QUERY_OPTIONS} storeKey={false}>
      <Page title="Alerts" summary="What changed behind the gateway. The newest come first.">
        <AlertsByStatus />
        <Paging />
      </Page>
    </ListBase>
  );
}
