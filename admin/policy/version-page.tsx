import { Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { useNavigate, useParams } from 'react-admin';
import type { PolicyVersion } from '../../core/model/policy.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { CodeBlock } from '../components/code-block.js';
import { CopyButton } from '../components/copy-button.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { TextDiff } from '../components/text-diff.js';
import { Time } from '../components/time.js';
import { Review } from './review.js';
import { useActivePolicy } from './use-policy.js';

function Contents({ shown: { version, text, comment } }: { shown: PolicyVersion }): ReactElement {
  const { data: previous, error } = useRead<PolicyVersion>(
    version > 1 ? `policy/versions/${version - 1}` : null,
  );
  return (
    <>
      <LoadState error={error} />
      {previous && (
        <Section title="What it changed">
          {comment && <Typography>{revealHidden(comment)}</Typography>}
          <TextDiff
            before={previous.text}
            after={text}
            labels={[`Version ${previous.version}`, `Version ${version}`]}
          />
        </Section>
      )}
      <Section title="Its whole text" action={<CopyButton text={text} what="the policy" />}>
        <CodeBlock>{revealHidden(text)}</CodeBlock>
      </Section>
    </>
  );
}

export function VersionPage(): ReactElement {
  const version = Number(useParams().version);
  const { data: shown, error, isPending } = useRead<PolicyVersion>(`policy/versions/${version}`);
  const { data: active } = useActivePolicy();
  const [isRollingBack, setRollingBack] = useState(false);
  const navigate = useNavigate();
  const mayRollBack =
    useIsAmong(ADMINS) && active?.managedBy === 'api' && shown && active.text !== shown.text;
  const action =
    active?.version === version ? (
      <StatusChip label="In force" tone="success" />
    ) : (
      mayRollBack &&
      !isRollingBack && (
        <Button variant="outlined" onClick={() => setRollingBack(true)}>
          Roll back to this version
        </Button>
      )
    );
  return (
    <Page
      title={`${isRollingBack ? 'Roll back to version' : 'Policy version'} ${version}`}
      parent={{ label: 'Versions', to: '/policy/versions' }}
      summary={
        shown && (
          <>
            {revealHidden(shown.author)} · <Time iso={shown.createdAt} />
          </>
        )
      }
      action={action}
    >
      <LoadState error={error} isPending={isPending} />
      {shown && !isRollingBack && <Contents shown={shown} />}
      {shown && active && isRollingBack && (
        <Review
          before={active}
          text={shown.text}
          verb="Roll back"
          save={(comment) =>
            request('POST', 'policy/rollback', { version, comment, baseVersion: active.version })
          }
          onSaved={() => navigate('/policy/versions')}
          onCancel={() => setRollingBack(false)}
        />
      )}
    </Page>
  );
}
