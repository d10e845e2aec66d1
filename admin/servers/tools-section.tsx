import { Alert, Box, Button, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ToolStatus } from '../../core/model/alerts.js';
import type { LintReport } from '../../core/model/lint.js';
import type { ServerAccess } from '../../core/model/server-admin.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { ManagedNotice } from '../components/managed-notice.js';
import { Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { ToolClass } from './tool-class.js';
import { ToolSwitch } from './tool-switch.js';

const PREVIEW_LENGTH = 220;

function Description({ text }: { text: string }): ReactElement {
  const [whole, setWhole] = useState(false);
  const isLong = text.length > PREVIEW_LENGTH;
  return (
    <Typography variant="body2" color="textSecondary" sx={{ whiteSpace: whole ? 'pre-wrap' : undefined }}>
      {whole || !isLong ? text : `${text.slice(0, PREVIEW_LENGTH)}…`}{' '}
      {isLong && (
        <Button
          size="small"
          aria-expanded={whole}
          onClick={() => setWhole(!whole)}
          sx={{ minWidth: 0, py: 0, verticalAlign: 'baseline' }}
        >
          {whole ? 'Less' : 'More'}
        </Button>
      )}
    </Typography>
  );
}

interface ToolProps {
  readonly server: string;
  readonly tool: ToolStatus;
  readonly tokens: number | undefined;
  readonly policy: ServerAccess | undefined;
}

function Tool({ server, tool, tokens, policy }: ToolProps): ReactElement {
  const access = policy?.tools.find((candidate) => candidate.tool === tool.name);
  return (
    <Stack
      component="li"
      direction={{ sm: 'row' }}
      sx={{
        columnGap: 4,
        rowGap: 1,
        py: 1.75,
        borderTop: 1,
        borderColor: 'divider',
        '&:last-child': { pb: 0 },
      }}
    >
      <Stack sx={{ flex: 1, gap: 0.5, minWidth: 0, overflowWrap: 'anywhere' }}>
        <Stack direction="row" sx={{ flexWrap: 'wrap', alignItems: 'center', columnGap: 1 }}>
          <Typography variant="h3">
            <Literal>{tool.name}</Literal>
          </Typography>
          {tool.held && <StatusChip label="Held" tone="warning" />}
          {tokens !== undefined && (
            <Typography variant="body2" color="textSecondary">
              {countOf(tokens, 'token')}
            </Typography>
          )}
        </Stack>
        <Description text={revealHidden(tool.description ?? 'No description.')} />
        <ToolClass server={server} tool={tool} />
      </Stack>
      <Box sx={{ flex: 'none', width: { sm: 200 } }}>
        {policy && access && <ToolSwitch server={server} access={access} policy={policy} />}
      </Box>
    </Stack>
  );
}

function Suggestions({ server, count }: { server: string; count: number }): ReactElement {
  const [asking, setAsking] = useState(false);
  const { send, isPending, error } = useSend(
    () => request('POST', `servers/${server}/classes`, { acceptSuggestions: true }),
    () => setAsking(false),
  );
  const action = (
    <Button color="inherit" size="small" onClick={() => setAsking(true)} sx={{ whiteSpace: 'nowrap' }}>
      Accept suggestions
    </Button>
  );
  return (
    <Alert severity="info" role="note" action={action}>
      A milder class is suggested for {countOf(count, 'tool')}. Until you accept it, each counts as
      destructive.
      {asking && (
        <ConfirmDialog
          title="Accept the suggested classes?"
          verb="Accept"
          onConfirm={send}
          onClose={() => setAsking(false)}
          {...{ isPending, error }}
        >
          <Typography>
            They rest on the server’s own words. Held tools, and tools that only sound as if they write, are
            left for you to set one by one.
          </Typography>
        </ConfirmDialog>
      )}
    </Alert>
  );
}

export function ToolsSection({
  name,
  costs = [],
}: {
  name: string;
  costs?: LintReport['tools'];
}): ReactElement {
  const isAdmin = useIsAmong(ADMINS);
  const { data: tools, error, isPending } = useRead<ToolStatus[]>(`servers/${name}/tools`, { live: true });
  const policy = useRead<ServerAccess>(`servers/${name}/access`, { live: true });
  const tokens = new Map(costs.map((cost) => [cost.name, cost.tokens]));
  const suggested = tools?.filter((tool) => tool.suggested && tool.suggested !== tool.risk).length ?? 0;
  return (
    <Section title="Tools">
      <LoadState error={error ?? policy.error} isPending={isPending} />
      {policy.data?.managedBy === 'config' && (
        <ManagedNotice what="The policy, which allows and denies tools," />
      )}
      {isAdmin && suggested > 0 && <Suggestions server={name} count={suggested} />}
      {tools && (
        <Rows
          items={tools.toSorted((first, second) => Number(second.held) - Number(first.held))}
          search={{
            label: 'Find a tool',
            textOf: (tool) => `${tool.name} ${tool.description ?? ''} ${tool.risk}`,
          }}
          empty={<Typography color="textSecondary">It has listed no tools so far.</Typography>}
        >
          {(tool) => (
            <Tool
              key={tool.name}
              server={name}
              tool={tool}
              tokens={tokens.get(tool.name)}
              policy={policy.data}
            />
          )}
        </Rows>
      )}
    </Section>
  );
}
