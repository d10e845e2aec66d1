import { Link, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { LinkBase } from 'react-admin';
import type { CallRecord } from '../../core/model/api.js';
import { Fact, Facts } from '../components/facts.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { StatusChip, type Status } from '../components/status-chip.js';
import { VERDICTS } from '../policy/wording.js';
import { callsPath, sessionPath } from './paths.js';
import { Step, Timeline } from './timeline.js';
import { DECISIONS, durationOf, groundsOf, OUTCOMES } from './wording.js';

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

function linkTo(to: string, label: string): ReactElement {
  return (
    <Link component={LinkBase} to={to}>
      {label}
    </Link>
  );
}

function Stage({
  title,
  tone = 'neutral',
  children,
}: {
  title: string;
  tone?: Status['tone'];
  children: ReactNode;
}): ReactElement {
  return (
    <Step tone={tone}>
      <Typography variant="h3">{title}</Typography>
      <Facts>{children}</Facts>
    </Step>
  );
}

function PolicyStage({ call }: { call: CallRecord }): ReactElement {
  const { effect, rules, monitored, policyVersion, safetyScore } = call;
  return (
    <Stage title="Policy" tone={effect ? VERDICTS[effect].tone : 'neutral'}>
      <Fact label="Verdict">
        {effect ? <StatusChip {...VERDICTS[effect]} /> : 'It was turned away before policy saw it.'}
      </Fact>
      <Fact label="Deciding rules">
        {rules.length > 0 && (
          <Stack sx={{ alignItems: 'flex-start' }}>{rules.map((rule) => related('rule', rule))}</Stack>
        )}
      </Fact>
      <Fact label="Only watching">
        {monitored.length > 0 &&
          monitored
            .map((entry) =>
              entry.replace(/:(\w+)$/, (_all, what: string) =>
                what === 'error' ? ' could not be evaluated' : ` would ${what}`,
              ),
            )
            .join(', ')}
      </Fact>
      <Fact label="Under">
        {policyVersion !== null && linkTo(`/policy/versions/${policyVersion}`, `Version ${policyVersion}`)}
      </Fact>
      <Fact label="Safety score">{safetyScore !== null && `${safetyScore} at the time`}</Fact>
    </Stage>
  );
}

/** One call, from its caller to its outcome. */
export function CallSteps({ call }: { call: CallRecord }): ReactElement {
  const outcome = call.outcome && OUTCOMES[call.outcome];
  const policyHadLastWord =
    call.reason === 'policy' || (call.effect === 'allow' && call.decision === 'allowed');
  return (
    <Timeline>
      <Stage title="Caller">
        <Fact label="User">{related('actor', call.actor)}</Fact>
        <Fact label="Client">
          {call.client && (
            <>
              <Literal>{call.client}</Literal> (unverified)
            </>
          )}
        </Fact>
        <Fact label="Session">{call.session && linkTo(sessionPath(call.session), 'See its timeline')}</Fact>
      </Stage>
      <Stage title="Request">
        <Fact label="Server">{related('server', call.server)}</Fact>
        <Fact label="Method">{call.tool === null && related('method', call.method)}</Fact>
        <Fact label="Tool">{related('tool', call.tool)}</Fact>
        <Fact label="Target">{call.target && <Literal>{call.target}</Literal>}</Fact>
      </Stage>
      <PolicyStage call={call} />
      {!policyHadLastWord && (
        <Stage title="Decision" tone={DECISIONS[call.decision].tone}>
          <Fact label="In the end">
            <StatusChip {...DECISIONS[call.decision]} /> {revealHidden(groundsOf(call) ?? '')}
          </Fact>
          <Fact label="Consent">
            {call.decision === 'pending' &&
              call.approvalId &&
              linkTo(`/approvals/${call.approvalId}`, 'Open the request')}
          </Fact>
        </Stage>
      )}
      <Stage title="Outcome" tone={call.outcome === 'ok' ? 'success' : outcome?.tone}>
        <Fact label="Answer">
          {outcome ? (
            <>
              <StatusChip {...outcome} /> {outcome.meaning}
            </>
          ) : (
            'Nothing was sent to the server.'
          )}
        </Fact>
        <Fact label="Took">{durationOf(call)}</Fact>
        <Fact label="Rounds">{call.rounds > 1 && `${call.rounds}, as the server asked for input`}</Fact>
      </Stage>
    </Timeline>
  );
}
