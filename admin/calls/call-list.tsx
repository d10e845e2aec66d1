import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable, ListBase, useListContext } from 'react-admin';
import type { CallRecord } from '../../core/model/api.js';
import { LIVE_QUERY_OPTIONS, QUERY_OPTIONS } from '../api/query-options.js';
import { CodeBlock } from '../components/code-block.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { Page } from '../components/page.js';
import { PAGE_SIZE } from '../components/paging.js';
import { Records } from '../components/records.js';
import { RowLink } from '../components/row-link.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { TwoLines } from '../components/two-lines.js';
import { CallFilters } from './call-filters.js';
import { CursorPaging, useCursor } from './cursor-paging.js';
import { callPath } from './paths.js';
import { DECISIONS, durationOf, groundsOf, OUTCOMES, subjectOf } from './wording.js';

const Column = DataTable.Col<CallRecord>;

function timeCell({ time }: CallRecord): ReactElement {
  return (
    <TwoLines detail={<Time iso={time} show="day" />}>
      <Time iso={time} show="clock" />
    </TwoLines>
  );
}

function subjectCell(call: CallRecord): ReactElement {
  return (
    <TwoLines
      detail={revealHidden([call.server, call.tool === null && call.method].filter(Boolean).join(' · '))}
    >
      <RowLink to={callPath(call)}>
        <Literal>{subjectOf(call)}</Literal>
      </RowLink>
    </TwoLines>
  );
}

function callerCell({ actor, client }: CallRecord): ReactElement {
  return <TwoLines detail={client && revealHidden(client)}>{actor}</TwoLines>;
}

function decisionCell(call: CallRecord): ReactElement {
  return (
    <TwoLines detail={groundsOf(call)}>
      <StatusChip {...DECISIONS[call.decision]} />
    </TwoLines>
  );
}

function outcomeCell({ outcome }: CallRecord): ReactElement {
  return outcome === null ? (
    <Typography variant="body2" color="textSecondary">
      Not sent
    </Typography>
  ) : (
    <StatusChip {...OUTCOMES[outcome]} />
  );
}

function compact(call: CallRecord): ReactElement {
  return (
    <Stack sx={{ gap: 0.5 }}>
      <Stack direction="row" sx={{ alignItems: 'center', gap: 0.75 }}>
        <Typography noWrap sx={{ flex: 1, fontWeight: 600 }}>
          <Literal>{subjectOf(call)}</Literal>
        </Typography>
        <StatusChip {...DECISIONS[call.decision]} />
        {call.outcome && <StatusChip {...OUTCOMES[call.outcome]} />}
      </Stack>
      <Typography noWrap variant="body2" color="textSecondary">
        <Time iso={call.time} show="day" />, <Time iso={call.time} show="clock" /> ·{' '}
        {revealHidden([call.actor, call.server].filter(Boolean).join(' · '))}
      </Typography>
    </Stack>
  );
}

function NoCalls(): ReactElement {
  const { filterValues } = useListContext();
  const cursor = useCursor();
  if (Object.keys(filterValues).length > 0 || cursor !== null)
    return (
      <EmptyState title="No calls match">
        Names must match in full. Try fewer filters, or a longer span of time.
      </EmptyState>
    );
  return (
    <EmptyState title="No calls yet" action={<CodeBlock>gatehouse token create YOUR_NAME</CodeBlock>}>
      Point an MCP client at <Literal>{`${window.location.origin}/mcp`}</Literal> and its calls appear here as
      they happen. This makes a token for it:
    </EmptyState>
  );
}

export function CallList(): ReactElement {
  const cursor = useCursor();
  const queryOptions = { ...(cursor === null ? LIVE_QUERY_OPTIONS : QUERY_OPTIONS), meta: { cursor } };
  return (
    <ListBase
      perPage={PAGE_SIZE}
      sort={{ field: 'time', order: 'DESC' }}
      queryOptions={queryOptions}
      storeKey={false}
    >
      <Page
        title="Calls"
        summary="Every call that reached the gateway, refused ones too. The newest come first."
      >
        <CallFilters />
        <Records pathOf={callPath} compact={compact} empty={<NoCalls />}>
          <Column label="Time" render={timeCell} sx={{ width: 130, minWidth: 130 }} />
          <Column label="Call" render={subjectCell} sx={{ width: '30%' }} />
          <Column label="User" render={callerCell} sx={{ width: '18%' }} />
          <Column label="Decision" render={decisionCell} sx={{ minWidth: 150 }} />
          <Column label="Outcome" render={outcomeCell} sx={{ width: 110 }} />
          <Column label="Took" align="right" render={durationOf} sx={{ width: 90, whiteSpace: 'nowrap' }} />
        </Records>
        <CursorPaging />
      </Page>
    </ListBase>
  );
}
