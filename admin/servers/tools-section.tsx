import { Box, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { ToolStatus } from '../../core/model/alerts.js';
import type { RiskClass } from '../../core/model/policy.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Section } from '../components/section.js';
import { ShortList } from '../components/short-list.js';
import { StatusChip, type Status } from '../components/status-chip.js';
import { useServerPart } from './use-server-part.js';

const RISKS: Record<RiskClass, Status> = {
  read: { label: 'Read', tone: 'neutral' },
  write: { label: 'Write', tone: 'info' },
  destructive: { label: 'Destructive', tone: 'error' },
};

const BASES: Record<ToolStatus['basis'], string> = {
  admin: 'Set by an admin',
  annotations: 'As the server claims',
  unannotated: 'The server makes no claim',
  untrusted: 'The server’s claims are not trusted',
  name: 'Its name belies the server’s claim',
};

function Tool({
  tool: { name, description, held, risk, basis, suggested },
}: {
  tool: ToolStatus;
}): ReactElement {
  return (
    <Stack direction={{ sm: 'row' }} sx={{ columnGap: 3, rowGap: 0.75 }}>
      <Box sx={{ flex: 1, minWidth: 0 }}>
        <Typography variant="h3">
          <Literal>{name}</Literal> {held && <StatusChip label="Held" tone="warning" />}
        </Typography>
        <Typography variant="body2" color="textSecondary" sx={{ overflowWrap: 'anywhere' }}>
          {revealHidden(description ?? 'No description.')}
        </Typography>
      </Box>
      <Stack
        direction={{ xs: 'row', sm: 'column' }}
        sx={{ alignItems: 'baseline', columnGap: 1, rowGap: 0.25, width: { sm: 220 } }}
      >
        <StatusChip {...RISKS[risk]} />
        <Typography variant="body2" color="textSecondary">
          {BASES[basis]}
          {suggested && suggested !== risk && `. Suggested: ${suggested}`}
        </Typography>
      </Stack>
    </Stack>
  );
}

export function ToolsSection({ name }: { name: string }): ReactElement {
  const { value: tools, error, isPending } = useServerPart(name, 'tools');
  const heldFirst = (tools ?? []).toSorted((first, second) => Number(second.held) - Number(first.held));
  return (
    <Section title="Tools">
      <LoadState error={error} isPending={isPending} />
      {tools?.length === 0 && <Typography color="textSecondary">It has listed no tools.</Typography>}
      {heldFirst.length > 0 && (
        <ShortList>
          {heldFirst.map((tool) => (
            <Tool key={tool.name} tool={tool} />
          ))}
        </ShortList>
      )}
    </Section>
  );
}
