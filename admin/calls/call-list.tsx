import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable, ListBase, useListContext } from 'react-admin';
import type { CallRecord } from '../../core/model/api.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { AuditFrame } from '../audit/audit-frame.js';
import { CursorPaging, useCursor } from '../audit/cursor-paging.js';
import { choiceFilter, Filters, instantFilter, textFilter } from '../audit/filters.js';
import { countOf } from '../components/count.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { Literal } from '../components/literal.js';
import { PAGE_SIZE } from '../components/paging.js';
import { Records } from '../components/records.js';
import { RowLink } from '../components/row-link.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { TwoLines } from '../components/two-lines.js';
import { ExportMenu } from './export-menu.js';
import { LiveSwitch } from './live-switch.js';
import { callPath } from './paths.js';
import { DECISIONS, durationOf, groundsOf, OUTCOMES, subjectOf } from './wording.js';

const Column = DataTable.Col<CallRecord>;

const FILTERS = [
  textFilter('server', 'Server'),
  choiceFilter('decision', 'Decision', DECISIONS),
  textFilter('tool', 'Tool'),
  textFilter('actor', 'User'),
  choiceFilter('outcome', 'Outcome', OUTCOMES),
  textFilter('text', 'Arguments contain'),
  textFilter('rule', 'Rule'),
  textFilter('method', 'Method'),
  textFilter('session', 'Session'),
  instantFilter('since', 'From'),
  instantFilter('until', 'Until'),
];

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
  return <TwoLines detail={client && revealHidden(client)}>{revealHidden(actor)}</TwoLines>;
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
  const { filterValues, meta } = useListContext();
  const cursor = useCursor();
  if (meta?.nextCursor)
    return (
      <EmptyState title="No match so far">
        {countOf(meta.examined ?? 0, 'call')} were searched for that text. “Older” searches on, and other
        filters make it faster.
      </EmptyState>
    );
  if (Object.keys(filterValues).length > 0 || cursor !== null)
    return (
      <EmptyState title="No calls match">
        Names must match in full. Try fewer filters, or a longer span of time.
      </EmptyState>
    );
  return (
    <EmptyState
      title="No calls yet"
      action={
        <LinkButton to="/connect" variant="outlined">
          Connect a client
        </LinkButton>
      }
    >
      Point an MCP client at this gateway, and its calls appear here as they happen.
    </EmptyState>
  );
}

export function CallList(): ReactElement {
  const cursor = useCursor();
  const queryOptions = { ...QUERY_OPTIONS, refetchOnWindowFocus: false, meta: { cursor } };
  return (
    <ListBase
      perPage={PAGE_SIZE}
      sort={{ field: 'time', order: 'DESC' }}
      queryOptions={queryOptions}
      storeKey={false}
    >
      <AuditFrame
        action={
          <>
            {cursor === null && <LiveSwitch />}
            <ExportMenu />
          </>
        }
      >
        <Filters label="Filter the calls" inputs={FILTERS} firstLine={6} />
        <Records pathOf={callPath} compact={compact} empty={<NoCalls />}>
          <Column label="Time" render={timeCell} sx={{ width: 130, minWidth: 130 }} />
          <Column label="Call" render={subjectCell} sx={{ width: '30%' }} />
          <Column label="User" render={callerCell} sx={{ width: '18%' }} />
          <Column label="Decision" render={decisionCell} sx={{ minWidth: 150 }} />
          <Column label="Outcome" render={outcomeCell} sx={{ width: 110 }} />
          <Column label="Took" align="right" render={durationOf} sx={{ width: 90, whiteSpace: 'nowrap' }} />
        </Records>
        <CursorPaging />
      </AuditFrame>
    </ListBase>
  );
}
