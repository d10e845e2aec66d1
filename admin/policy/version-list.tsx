import { Box, Button } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { PolicyVersion } from '../../core/model/policy.js';
import { withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { RowLink } from '../components/row-link.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { Time } from '../components/time.js';
import { PolicyFrame } from './policy-frame.js';

function extentOf(diff: string): string {
  // The first two lines name the versions.
  const lines = diff.split('\n').slice(2);
  const count = (sign: string): number => lines.filter((line) => line.startsWith(sign)).length;
  return lines.length === 0 ? 'rewritten' : `${countOf(count('+'), 'line')} added, ${count('-')} removed`;
}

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
          {({ version, author, comment, createdAt, diff }) => (
            <Row
              key={version}
              title={<RowLink to={`/policy/versions/${version}`}>Version {version}</RowLink>}
              chips={version === inForce && <StatusChip label="In force" tone="success" />}
            >
              {comment && <Box sx={{ color: 'text.primary' }}>{revealHidden(comment)}</Box>}
              {revealHidden(author)} · <Time iso={createdAt} /> · {extentOf(diff)}
            </Row>
          )}
        </Rows>
        {oldest > 1 && <Button onClick={() => setFrom(oldest - 1)}>Older versions</Button>}
      </Section>
    </PolicyFrame>
  );
}
