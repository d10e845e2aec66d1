import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { EventPage } from '../../core/model/audit.js';
import { LoadState } from '../components/load-state.js';
import { Section } from '../components/section.js';
import { EventRows } from './event-rows.js';
import { usePages } from './use-pages.js';

const EVENTS_PER_PAGE = 25;

/** The events of one subject, such as a server, on that subject's page. */
export function EventsSection({
  title,
  filter,
}: {
  title: string;
  filter: Readonly<Record<string, string>>;
}): ReactElement {
  const { data, error, isPending, paging } = usePages<EventPage>('audit/events', {
    ...filter,
    limit: EVENTS_PER_PAGE,
  });
  return (
    <Section title={title} action={paging}>
      <LoadState error={error} isPending={isPending} />
      {data && (
        <EventRows
          events={data.events}
          empty={<Typography color="textSecondary">Nothing is on record yet.</Typography>}
        />
      )}
    </Section>
  );
}
