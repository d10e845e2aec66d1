import { Box, Button, Link } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { LinkBase, ListBase, useListContext } from 'react-admin';
import type { EventRecord } from '../../core/model/audit.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { callPath } from '../calls/paths.js';
import { CodeBlock } from '../components/code-block.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { TextDiff } from '../components/text-diff.js';
import { Time } from '../components/time.js';
import { AuditFrame } from './audit-frame.js';
import { CursorPaging, useCursor } from './cursor-paging.js';
import { choiceFilter, Filters, instantFilter, textFilter } from './filters.js';
import { ACTIONS, linesOf, objectOf } from './wording.js';

const EVENTS_PER_PAGE = 50;

const CHOICES = Object.fromEntries(
  Object.entries(ACTIONS)
    .sort(([, a], [, b]) => a.localeCompare(b))
    .map(([action, label]) => [action, { label }]),
);

const FILTERS = [
  choiceFilter('action', 'What', CHOICES),
  textFilter('actor', 'User'),
  textFilter('server', 'Server'),
  textFilter('call', 'Call ID'),
  instantFilter('since', 'From'),
  instantFilter('until', 'Until'),
];

/** Following the calls live reads them again and again. Such a run is one row, unless readings are asked for. */
function runsOf(events: readonly EventRecord[], folds: boolean): { event: EventRecord; count: number }[] {
  const runs: { event: EventRecord; count: number }[] = [];
  const isListing = ({ action, callId }: EventRecord): boolean => action === 'audit.read' && callId === null;
  for (const event of events) {
    const last = runs.at(-1);
    if (folds && last && isListing(last.event) && isListing(event) && last.event.actor === event.actor) last.count++;
    else runs.push({ event, count: 1 });
  }
  return runs;
}

function Details({ details: { change, before, after, ...rest } }: Pick<EventRecord, 'details'>): ReactElement {
  const textOf = (value: unknown): string => linesOf(value).map((line) => `${line}\n`).join('');
  const isChange = change !== undefined && Boolean(before ?? after);
  return (
    <Box sx={{ mt: 1, color: 'text.primary' }}>
      {isChange ? <TextDiff before={textOf(before)} after={textOf(after)} /> : <CodeBlock>{revealHidden(textOf(rest)) || 'Nothing more is on record.'}</CodeBlock>}
    </Box>
  );
}

function EventRow({ event, count }: { event: EventRecord; count: number }): ReactElement {
  const { position, action, actor, server, time, callId, details } = event;
  const [isOpen, setOpen] = useState(false);
  const object = objectOf(event);
  const chips = (
    <>
      {object && <Literal>{object}</Literal>}
      {count > 1 && <StatusChip label={`${count} times`} tone="neutral" />}
      <Button size="small" aria-expanded={isOpen} aria-label={`Details of event ${position}`} onClick={() => setOpen(!isOpen)} sx={{ ml: 'auto', my: -0.5 }}>
        {isOpen ? 'Hide' : 'Details'}
      </Button>
    </>
  );
  return (
    <Row title={ACTIONS[action] ?? action} chips={chips}>
      <Time iso={time} show="day" />, <Time iso={time} show="clock" />
      {actor && ` · by ${revealHidden(actor)}`}
      {server && ` · server ${revealHidden(server)}`}
      {callId && (
        <>
          {' · '}
          <Link component={LinkBase} to={callPath({ id: callId })} underline="always">
            the call
          </Link>
        </>
      )}
      {isOpen && <Details details={details} />}
    </Row>
  );
}

function Events(): ReactElement {
  const { data, error, isPending, filterValues } = useListContext<EventRecord & { id: number }>();
  const empty = <EmptyState title="No events match">Names must match in full. Try fewer filters, or a longer span of time.</EmptyState>;
  return (
    <>
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Section title="Changes, sign-ins and all else besides calls">
          <Rows items={runsOf(data, filterValues.action === undefined)} empty={empty}>
            {(run) => <EventRow key={run.event.position} {...run} />}
          </Rows>
        </Section>
      )}
    </>
  );
}

export function EventList(): ReactElement {
  const cursor = useCursor();
  return (
    <ListBase resource="events" perPage={EVENTS_PER_PAGE} sort={{ field: 'time', order: 'DESC' }} queryOptions={{ ...QUERY_OPTIONS, meta: { cursor } }} storeKey={false}>
      <AuditFrame>
        <Filters label="Filter the events" inputs={FILTERS} />
        <Events />
        <CursorPaging />
      </AuditFrame>
    </ListBase>
  );
}
