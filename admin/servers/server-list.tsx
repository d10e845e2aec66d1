import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable, ListBase } from 'react-admin';
import type { ServerStatus } from '../../core/model/api.js';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';
import { CodeBlock } from '../components/code-block.js';
import { countOf } from '../components/count.js';
import { EmptyState } from '../components/empty-state.js';
import { Page } from '../components/page.js';
import { Records } from '../components/records.js';
import { RowLink } from '../components/row-link.js';
import { StatusChip } from '../components/status-chip.js';
import { TwoLines } from '../components/two-lines.js';
import { BANDS, sandboxOf, SOURCES, STATES } from './wording.js';

const EXAMPLE = 'gatehouse server add memory --npm @modelcontextprotocol/server-memory';

const Column = DataTable.Col<ServerStatus>;

function pathOf(server: ServerStatus): string {
  return `/servers/${server.name}/show`;
}

function noteOn({ error, progress, warnings }: ServerStatus): string | null {
  return error ?? progress ?? (warnings.length > 0 ? countOf(warnings.length, 'warning') : null);
}

function nameCell(server: ServerStatus): ReactElement {
  return (
    <TwoLines detail={`${server.source.reference} · ${SOURCES[server.source.kind]}`}>
      <RowLink to={pathOf(server)}>{server.name}</RowLink>
    </TwoLines>
  );
}

function stateCell(server: ServerStatus): ReactElement {
  return (
    <TwoLines detail={noteOn(server)}>
      <StatusChip {...STATES[server.state]} />
    </TwoLines>
  );
}

function sandboxCell(server: ServerStatus): ReactElement {
  if (server.sandbox === 'none') return <StatusChip label={sandboxOf(server)} tone="warning" />;
  return <TwoLines detail={server.mechanism}>{sandboxOf(server)}</TwoLines>;
}

function safetyCell({ safety }: ServerStatus): ReactElement {
  return (
    <Stack direction="row" sx={{ alignItems: 'center', gap: 1 }}>
      <Typography sx={{ minWidth: '3ch', textAlign: 'right', fontWeight: 600 }}>{safety?.score}</Typography>
      <StatusChip {...BANDS[safety?.band ?? 'unscored']} />
    </Stack>
  );
}

function heldChip({ held }: ServerStatus): ReactElement | null {
  return held > 0 ? <StatusChip label={`${held} held`} tone="warning" /> : null;
}

function toolsCell(server: ServerStatus): ReactElement {
  return (
    <>
      {heldChip(server)} {server.state === 'ready' ? server.tools : '–'}
    </>
  );
}

function compact(server: ServerStatus): ReactElement {
  const summary =
    server.state === 'ready'
      ? [
          countOf(server.tools, 'tool'),
          server.quality && `Quality ${server.quality.score}`,
          sandboxOf(server),
          noteOn(server),
        ]
      : [noteOn(server)];
  return (
    <Stack sx={{ gap: 0.75 }}>
      <Stack direction="row" sx={{ alignItems: 'flex-start', justifyContent: 'space-between', gap: 1 }}>
        <TwoLines detail={server.source.reference}>
          <strong>{server.name}</strong>
        </TwoLines>
        {safetyCell(server)}
      </Stack>
      <Typography noWrap variant="body2" color="textSecondary">
        <StatusChip {...STATES[server.state]} /> {heldChip(server)} {summary.filter(Boolean).join(' · ')}
      </Typography>
    </Stack>
  );
}

export function ServerList(): ReactElement {
  const empty = (
    <EmptyState title="No servers yet" action={<CodeBlock>{EXAMPLE}</CodeBlock>}>
      Add one with this command, or name it in the config file. It is installed, scored and sandboxed, and
      then appears here.
    </EmptyState>
  );
  return (
    <ListBase queryOptions={LIVE_QUERY_OPTIONS} disableSyncWithLocation storeKey={false}>
      <Page title="Servers" summary="The MCP servers behind this gateway, and how each one is confined.">
        <Records pathOf={pathOf} compact={compact} empty={empty}>
          <Column label="Server" render={nameCell} sx={{ width: '32%' }} />
          <Column label="State" render={stateCell} sx={{ width: '20%' }} />
          <Column label="Sandbox" render={sandboxCell} sx={{ minWidth: 150 }} />
          <Column label="Tools" align="right" render={toolsCell} sx={{ whiteSpace: 'nowrap' }} />
          <Column label="Quality" align="right" render={({ quality }) => quality?.score ?? '–'} />
          <Column label="Safety" render={safetyCell} sx={{ width: 150 }} />
        </Records>
      </Page>
    </ListBase>
  );
}
