import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { useLocation } from 'react-admin';
import type { CallPage, CallRecord } from '../../core/model/calls.js';
import { withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { countOf } from '../components/count.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { RowLink } from '../components/row-link.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { callPath, callsPath } from './paths.js';
import { Step, Timeline } from './timeline.js';
import { DECISIONS, durationOf, groundsOf, OUTCOMES, previewOf, subjectOf } from './wording.js';

const CALLS_PER_PAGE = 200;

function pauseBefore(call: CallRecord, previous: CallRecord | undefined): string | null {
  const seconds = Math.round((Date.parse(call.time) - Date.parse(previous?.time ?? call.time)) / 1000);
  if (seconds < 1) return null;
  if (seconds < 120) return `${countOf(seconds, 'second')} later`;
  return `${seconds < 7200 ? countOf(Math.round(seconds / 60), 'minute') : countOf(Math.round(seconds / 3600), 'hour')} later`;
}

function CallStep({ call, previous }: { call: CallRecord; previous?: CallRecord }): ReactElement {
  const outcome = call.outcome !== null && call.outcome !== 'ok' && OUTCOMES[call.outcome];
  const details = [
    pauseBefore(call, previous),
    call.durationMs !== null && `took ${durationOf(call)}`,
    groundsOf(call),
  ];
  return (
    <Step tone={(outcome || DECISIONS[call.decision]).tone}>
      <Stack sx={{ gap: 0.25 }}>
        <Stack direction="row" sx={{ flexWrap: 'wrap', alignItems: 'center', columnGap: 1 }}>
          <RowLink to={callPath(call)}>
            <Literal>{subjectOf(call)}</Literal>
          </RowLink>
          {call.server && <Typography>on {revealHidden(call.server)}</Typography>}
          <StatusChip {...DECISIONS[call.decision]} />
          {outcome && <StatusChip {...outcome} />}
        </Stack>
        <Typography variant="body2">
          <Literal>{previewOf(call)}</Literal>
        </Typography>
        <Typography variant="body2" color="textSecondary">
          <Time iso={call.time} show="clock" />
          {revealHidden(details.map((detail) => (detail ? ` · ${detail}` : '')).join(''))}
        </Typography>
      </Stack>
    </Step>
  );
}

export function SessionPage(): ReactElement {
  const query = new URLSearchParams(useLocation().search);
  const [id, cursor] = [query.get('id') ?? '', query.get('cursor')];
  const { data, error, isPending } = useRead<CallPage>(
    id ? withQuery('calls', { session: id, cursor, limit: CALLS_PER_PAGE }) : null,
  );
  const calls = data?.calls.toReversed() ?? [];
  const [first] = calls;
  const summary = first && (
    <>
      {revealHidden(first.actor)}
      {first.client && (
        <>
          {' '}
          in <Literal>{first.client}</Literal>
        </>
      )}{' '}
      · <Time iso={first.time} show="day" />
    </>
  );
  const denied = calls.filter(({ decision }) => decision === 'denied').length;
  const earlier = data?.nextCursor && (
    <LinkButton size="small" to={withQuery('/calls/session', { id, cursor: data.nextCursor })}>
      Earlier calls
    </LinkButton>
  );
  const asList = (
    <LinkButton variant="outlined" to={callsPath({ session: id })}>
      Filter or export
    </LinkButton>
  );
  return (
    <Page
      title="Session"
      parent={{ label: 'Calls', to: '/calls' }}
      summary={summary}
      action={first && asList}
    >
      <LoadState error={error} isPending={isPending} />
      {first && (
        <Section
          title={`${countOf(calls.length, 'call')}${denied > 0 ? `, ${denied} denied` : ''}`}
          action={earlier}
        >
          <Timeline>
            {calls.map((call, index) => (
              <CallStep key={call.id} call={call} previous={calls[index - 1]} />
            ))}
          </Timeline>
        </Section>
      )}
      {!first && !isPending && !error && (
        <EmptyState title="No calls are on record for this session">
          The link may be cut short, or its calls may have expired.
        </EmptyState>
      )}
    </Page>
  );
}
