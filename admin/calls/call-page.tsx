import DownloadIcon from '@mui/icons-material/FileDownloadOutlined';
import { Button, Link, Stack, Typography } from '@mui/material';
import { useState, type MouseEvent, type ReactElement } from 'react';
import { LinkBase, useLocation, useNavigate, useParams } from 'react-admin';
import type { CallRecord, CallWithResult } from '../../core/model/calls.js';
import type { Explanation } from '../../core/model/policy.js';
import { useRead } from '../api/use-read.js';
import { Fact, Facts } from '../components/facts.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { Columns, Section } from '../components/section.js';
import { Time } from '../components/time.js';
import { ExplanationView } from '../policy/explanation.js';
import { useTrial } from '../policy/use-policy.js';
import { ArgumentsSection } from './arguments-section.js';
import { CallSteps } from './call-steps.js';
import { downloadUrl, eventsPath } from './paths.js';
import { ResultSection } from './result-section.js';
import { PAYLOAD_NOTES, subjectOf } from './wording.js';

/** Each reading goes on the record, so only a call that may still change is read again, and not often. */
const UNFINISHED_POLL_MS = 10_000;

function WhySection({ call }: { call: CallRecord }): ReactElement {
  const { actor, method, server, tool, target, policyVersion, time, argumentsState, argumentsText } = call;
  const { data, error, isPending } = useTrial<Explanation>('policy/explain', {
    call: {
      actor,
      method,
      server,
      tool: tool ?? undefined,
      target: target ?? undefined,
      argumentsText: argumentsState === 'whole' ? (argumentsText ?? '{}') : null,
    },
    version: policyVersion,
    at: time,
  });
  return (
    <Section title="Why it was decided so">
      <LoadState isPending={isPending} />
      {error && <Typography>{revealHidden(error.message)}</Typography>}
      {data && <ExplanationView explanation={data} />}
      {data && (
        <Typography variant="body2" color={data.effect === call.effect ? 'textSecondary' : 'warning'}>
          This is version {policyVersion} of the policy, with today’s groups and scores.
          {data.effect !== call.effect &&
            ' It differs from the verdict on record, which rested on the facts and the whole arguments of that time.'}
        </Typography>
      )}
    </Section>
  );
}

function RecordSection({ call }: { call: CallRecord }): ReactElement {
  const literal = (text: string | null): ReactElement | null =>
    text === null ? null : <Literal>{text}</Literal>;
  return (
    <Section title="On the record">
      <Facts>
        <Fact label="Call ID">{literal(call.id)}</Fact>
        <Fact label="In the log">
          Event{call.events.length > 1 && 's'} {call.events.join(', ')}
        </Fact>
        <Fact label="Arguments">{PAYLOAD_NOTES[call.argumentsState]}</Fact>
        <Fact label="Definition">{literal(call.fingerprint)}</Fact>
        <Fact label="Package">{literal(call.sourceDigest)}</Fact>
        <Fact label="Trace">{literal(call.traceId)}</Fact>
        <Fact label="Related">
          <Link component={LinkBase} to={eventsPath({ call: call.id })}>
            Who consented, and who opened it
          </Link>
        </Fact>
      </Facts>
    </Section>
  );
}

export function CallDetailsPage(): ReactElement {
  const { id = '' } = useParams();
  const [isUnfinished, setUnfinished] = useState(false);
  const {
    data: call,
    error,
    isPending,
  } = useRead<CallWithResult>(`calls/${encodeURIComponent(id)}`, {
    live: isUnfinished && UNFINISHED_POLL_MS,
  });
  if (isUnfinished !== (call?.decision === 'pending' || call?.outcome === 'unknown'))
    setUnfinished(!isUnfinished);
  const { key } = useLocation();
  const navigate = useNavigate();

  /** Going back, where there is a way back, keeps the list's filters and page. */
  function returnToList(event: MouseEvent): void {
    if (key === 'default' || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    navigate(-1);
  }

  const exportButton = call && (
    <Button
      variant="outlined"
      startIcon={<DownloadIcon />}
      download
      href={downloadUrl('audit/export', { call: call.id })}
    >
      Export with proof
    </Button>
  );
  return (
    <Page
      title={call ? revealHidden(subjectOf(call)) : 'Call'}
      parent={{ label: 'Calls', to: '/calls', onClick: returnToList }}
      summary={call && <Time iso={call.time} />}
      action={exportButton}
    >
      <LoadState error={error} isPending={isPending} />
      {call && (
        <Columns>
          <Stack sx={{ gap: 2.5 }}>
            <Section title="What happened">
              <CallSteps call={call} />
            </Section>
            {call.policyVersion !== null && <WhySection call={call} />}
          </Stack>
          <Stack sx={{ gap: 2.5 }}>
            <ArgumentsSection call={call} />
            <ResultSection call={call} />
            <RecordSection call={call} />
          </Stack>
        </Columns>
      )}
    </Page>
  );
}
