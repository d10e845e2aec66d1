import { Link, Stack } from '@mui/material';
import type { MouseEvent, ReactElement } from 'react';
import { LinkBase, useLocation, useNavigate, useShowController } from 'react-admin';
import type { CallRecord } from '../../core/model/api.js';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';
import { ArgumentsSection } from '../components/arguments-section.js';
import { Fact, Facts } from '../components/facts.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { Columns, Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { callsPath } from './paths.js';
import { DECISIONS, durationOf, groundsOf, OUTCOMES, subjectOf } from './wording.js';

/** A value that leads to the other calls that share it. */
function related(filter: string, value: string | null): ReactElement | null {
  if (value === null) return null;
  return (
    <Link
      key={value}
      component={LinkBase}
      to={callsPath({ [filter]: value })}
      title="See the calls that share this"
    >
      <Literal>{value}</Literal>
    </Link>
  );
}

function RequestSection({ call }: { call: CallRecord }): ReactElement {
  return (
    <Section title="Request">
      <Facts>
        <Fact label="User">{related('actor', call.actor)}</Fact>
        <Fact label="Client">
          {call.client && (
            <>
              <Literal>{call.client}</Literal> (unverified)
            </>
          )}
        </Fact>
        <Fact label="Server">{related('server', call.server)}</Fact>
        <Fact label="Method">{related('method', call.method)}</Fact>
        <Fact label="Tool">{related('tool', call.tool)}</Fact>
        <Fact label="Target">{call.target && <Literal>{call.target}</Literal>}</Fact>
        <Fact label="Session">{related('session', call.session)}</Fact>
        <Fact label="Call ID">
          <Literal>{call.id}</Literal>
        </Fact>
      </Facts>
    </Section>
  );
}

function ResultSection({ call }: { call: CallRecord }): ReactElement {
  const outcome = call.outcome && OUTCOMES[call.outcome];
  return (
    <Section title="What happened">
      <Facts>
        <Fact label="Decision">
          <StatusChip {...DECISIONS[call.decision]} /> {groundsOf(call)}
        </Fact>
        <Fact label="Deciding rules">
          {call.rules.length > 0 && (
            <Stack sx={{ alignItems: 'flex-start' }}>{call.rules.map((rule) => related('rule', rule))}</Stack>
          )}
        </Fact>
        <Fact label="Safety score">{call.safetyScore !== null && `${call.safetyScore} at the time`}</Fact>
        <Fact label="Outcome">
          {outcome ? (
            <>
              <StatusChip {...outcome} /> {outcome.meaning}
            </>
          ) : (
            'Nothing was sent to the server.'
          )}
        </Fact>
        <Fact label="Took">{durationOf(call)}</Fact>
      </Facts>
    </Section>
  );
}

export function CallDetailsPage(): ReactElement {
  const {
    record: call,
    error,
    isPending,
  } = useShowController<CallRecord>({ queryOptions: LIVE_QUERY_OPTIONS });
  const openedFromList = useLocation().key !== 'default';
  const navigate = useNavigate();

  /** Going back, where there is a way back, keeps the list's filters and page. */
  function returnToList(event: MouseEvent): void {
    if (!openedFromList || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    navigate(-1);
  }

  return (
    <Page
      title={call ? revealHidden(subjectOf(call)) : 'Call'}
      parent={{ label: 'Calls', to: '/calls', onClick: returnToList }}
      summary={call && <Time iso={call.time} />}
    >
      <LoadState error={error} isPending={isPending} />
      {call && (
        <>
          <Columns>
            <RequestSection call={call} />
            <ResultSection call={call} />
          </Columns>
          <ArgumentsSection call={call} />
        </>
      )}
    </Page>
  );
}
