import AddIcon from '@mui/icons-material/Add';
import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable, ListBase } from 'react-admin';
import type { ServerStatus } from '../../core/model/api.js';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { countOf } from '../components/count.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { Page } from '../components/page.js';
import { Records } from '../components/records.js';
import { RowLink } from '../components/row-link.js';
import { StatusChip } from '../components/status-chip.js';
import { TwoLines } from '../components/two-lines.js';
import { serverPath } from './paths.js';
import { SafetyFigure } from './score.js';
import { BANDS, hasListed, sandboxOf, STATES } from './wording.js';

const Column = DataTable.Col<ServerStatus>;

function pathOf(server: ServerStatus): string {
  return serverPath(server.name, server.enabled ? 'show' : 'review');
}

function noteOn({ error, progress, warnings }: ServerStatus): string {
  return revealHidden(error ?? progress ?? (warnings.length > 0 ? countOf(warnings.length, 'warning') : ''));
}

function nameCell(server: ServerStatus): ReactElement {
  return (
    <TwoLines detail={server.source.reference}>
      <RowLink to={pathOf(server)}>{server.name}</RowLink>{' '}
      {server.managedBy === 'config' && <StatusChip label="Config file" tone="neutral" />}
    </TwoLines>
  );
}

function stateCell(server: ServerStatus): ReactElement {
  return (
    <TwoLines detail={noteOn(server) || sandboxOf(server)}>
      <StatusChip {...STATES[server.state]} />{' '}
      {server.sandbox === 'none' && <StatusChip label="Unconfined" tone="warning" />}
    </TwoLines>
  );
}

function safetyCell({ safety }: ServerStatus): ReactElement {
  return <SafetyFigure score={safety?.score} band={BANDS[safety?.band ?? 'unscored']} />;
}

function heldChip({ held }: ServerStatus): ReactElement | null {
  return held > 0 ? <StatusChip label={`${held} held`} tone="warning" /> : null;
}

function toolsCell(server: ServerStatus): ReactElement {
  return (
    <>
      {heldChip(server)} {hasListed(server) ? server.tools : '–'}
    </>
  );
}

function compact(server: ServerStatus): ReactElement {
  const summary = hasListed(server)
    ? [
        countOf(server.tools, 'tool'),
        server.quality && `Quality ${server.quality.score}`,
        server.design && `Design ${server.design.grade}`,
        server.design && countOf(server.design.tokens, 'token'),
        server.sandbox === 'none' && sandboxOf(server),
      ]
    : [noteOn(server)];
  return (
    <Stack sx={{ gap: 0.25 }}>
      <Stack direction="row" sx={{ alignItems: 'flex-start', justifyContent: 'space-between', gap: 1 }}>
        <Typography sx={{ minWidth: 0 }}>
          <strong>{server.name}</strong> <StatusChip {...STATES[server.state]} /> {heldChip(server)}
        </Typography>
        {safetyCell(server)}
      </Stack>
      <Typography noWrap variant="body2" color="textSecondary">
        {server.source.reference}
      </Typography>
      <Typography noWrap={!hasListed(server)} variant="body2" color="textSecondary">
        {summary.filter(Boolean).join(' · ')}
      </Typography>
    </Stack>
  );
}

export function ServerList(): ReactElement {
  const add = useIsAmong(ADMINS) && (
    <LinkButton variant="contained" startIcon={<AddIcon />} to="/servers/add">
      Add a server
    </LinkButton>
  );
  const empty = (
    <EmptyState title="No servers yet">
      Add one from the catalog, a package, a URL or a client’s config. It is scored and sandboxed before any
      client can reach it.
    </EmptyState>
  );
  return (
    <ListBase queryOptions={LIVE_QUERY_OPTIONS} disableSyncWithLocation storeKey={false}>
      <Page
        title="Servers"
        summary="The MCP servers behind this gateway, and how far each can be trusted."
        action={add}
      >
        <Records pathOf={pathOf} compact={compact} empty={empty}>
          <Column label="Server" render={nameCell} sx={{ width: '28%' }} />
          <Column label="State" render={stateCell} sx={{ width: '20%' }} />
          <Column label="Safety" render={safetyCell} sx={{ width: 150 }} />
          <Column label="Quality" align="right" render={({ quality }) => quality?.score ?? '–'} />
          <Column label="Design" align="right" render={({ design }) => design?.grade ?? '–'} />
          <Column label="Tools" align="right" render={toolsCell} sx={{ whiteSpace: 'nowrap' }} />
          <Column
            label="Tokens per request"
            align="right"
            render={({ design }) => design?.tokens.toLocaleString() ?? '–'}
            sx={{ whiteSpace: 'nowrap' }}
          />
        </Records>
      </Page>
    </ListBase>
  );
}
