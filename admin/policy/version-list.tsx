import { Box, Button } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { PolicyVersion } from '../../core/model/policy.js';
import { withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { RowLink } from '../components/row-link.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { PolicyFrame } from './policy-frame.js';

export function VersionList(): ReactElement {
  const [from, setFrom] = useState<number>();
  const { data = [], error, isPending } = useRead<PolicyVersion[]>(withQuery('policy/versions', { from }));
  const oldest = data.at(-1)?.version ?? 1;
  const inForce = from === undefined ? data[0]?.version : undefined;
  return (
    <PolicyFrame>
      <Section title="Every version, newest first">
        <LoadState error={error} isPending={isPending} />
        <Rows items={data}>
          {({ version, author, comment, createdAt }) => (
            <Row
              key={version}
              title={<RowLink to={`/policy/versions/${version}`}>Version {version}</RowLink>}
              chips={version === inForce && <StatusChip label="In force" tone="success" />}
            >
              {comment && <Box sx={{ color: 'text.primary' }}>{revealHidden(comment)}</Box>}
              {revealHidden(author)} · <Time iso={createdAt} />
            </Row>
          )}
        </Rows>
        {oldest > 1 && <Button onClick={() => setFrom(oldest - 1)}>Older versions</Button>}
      </Section>
    </PolicyFrame>
  );
}
