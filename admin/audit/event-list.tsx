import type { ReactElement } from 'react';
import { ListBase, useListContext } from 'react-admin';
import type { EventRecord } from '../../core/model/audit.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { EmptyState } from '../components/empty-state.js';
import { LoadState } from '../components/load-state.js';
import { Section } from '../components/section.js';
import { AuditFrame } from './audit-frame.js';
import { CursorPaging, useCursor } from './cursor-paging.js';
import { EventRows } from './event-rows.js';
import { choiceFilter, Filters, instantFilter, textFilter } from './filters.js';
import { ACTIONS } from './wording.js';

const EVENTS_PER_PAGE = 50;

const CHOICES = Object.fromEntries(
  Object.entries(ACTIONS)
    .sort(([, a], [, b]) => a.localeCompare(b))
    .map(([action, label]) => [action, { label }]),
);

const FILTERS = [
  choiceFilter('action', 'What', CHOICES),
  textFilter('actor', 'User'),
  instantFilter('since', 'From'),
  instantFilter('until', 'Until'),
  textFilter('server', 'Server'),
  textFilter('call', 'Call ID'),
];

function Events(): ReactElement {
  const { data, error, isPending, filterValues } = useListContext<EventRecord & { id: number }>();
  const empty = (
    <EmptyState title="No events match">
      Names must match in full. Try fewer filters, or a longer span of time.
    </EmptyState>
  );
  return (
    <>
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Section title="Changes, sign-ins and all else besides calls">
          <EventRows events={data} empty={empty} foldsReadings={filterValues.action === undefined} />
        </Section>
      )}
    </>
  );
}

export function EventList(): ReactElement {
  const cursor = useCursor();
  return (
    <ListBase
      resource="events"
      perPage={EVENTS_PER_PAGE}
      sort={{ field: 'time', order: 'DESC' }}
      queryOptions={{ ...QUERY_OPTIONS, meta: { cursor } }}
      storeKey={false}
    >
      <AuditFrame>
        <Filters label="Filter the events" inputs={FILTERS} firstLine={4} />
        <Events />
        <CursorPaging />
      </AuditFrame>
    </ListBase>
  );
}
