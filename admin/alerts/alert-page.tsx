import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { useParams } from 'react-admin';
import type { Alert } from '../../core/model/alerts.js';
import { useRead } from '../api/use-read.js';
import { Finding } from '../components/finding.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { Section } from '../components/section.js';
import { SEVERITIES } from '../components/severities.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { serverPath } from '../servers/paths.js';
import { DecisionSection } from './decision-section.js';
import { FieldDiff } from './field-diff.js';
import { titleOf } from './wording.js';

function Evidence({ alert: { message, severity, findings, changes } }: { alert: Alert }): ReactElement {
  const { label, tone } = SEVERITIES[severity];
  return (
    <>
      <Section title="What happened" action={<StatusChip label={`${label} severity`} tone={tone} />}>
        <Typography sx={{ overflowWrap: 'anywhere' }}>{revealHidden(message)}</Typography>
        {findings.map((finding, index) => (
          <Finding key={index} {...finding} />
        ))}
      </Section>
      {changes.length > 0 && (
        <Section title="Changed fields">
          {changes.map((change, index) => (
            <FieldDiff key={index} change={change} />
          ))}
        </Section>
      )}
    </>
  );
}

export function AlertPage(): ReactElement {
  const { id = '' } = useParams<{ id?: string }>();
  const {
    data: alert,
    error,
    isPending,
  } = useRead<Alert>(`alerts/${encodeURIComponent(id)}`, { live: true });
  return (
    <Page
      title={alert ? titleOf(alert) : 'Alert'}
      parent={{ label: 'Alerts', to: '/alerts' }}
      summary={alert && <Time iso={alert.createdAt} />}
      action={
        alert && (
          <LinkButton variant="outlined" to={serverPath(alert.server)}>
            See its server
          </LinkButton>
        )
      }
    >
      <LoadState error={error} isPending={isPending} />
      {alert && (
        <>
          <Evidence alert={alert} />
          <DecisionSection key={alert.id} alert={alert} />
        </>
      )}
    </Page>
  );
}
