import { Alert, Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import type {
  ConnectionStart,
  ConnectionSummary,
  OAuthMode,
  ServerConnections,
} from '../../core/model/connections.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { RelativeTime } from '../components/relative-time.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';

const MODES: Record<OAuthMode, string> = {
  'per-user':
    'Each person calls it with an account of their own. Its tools are known once one has connected.',
  shared: 'Everybody calls it with one account, which an admin connects.',
  'client-credentials': 'The gateway signs in to it with credentials of its own.',
};

function Account({
  connection,
  mayChange,
}: {
  connection: ConnectionSummary;
  mayChange: boolean;
}): ReactElement {
  const { server, mode, state, user, scopes, connectedAt } = connection;
  const [asking, setAsking] = useState(false);
  const path =
    mode === 'shared'
      ? `connections/${server}`
      : `servers/${server}/connections/${encodeURIComponent(user ?? '')}`;
  const { send, isPending, error } = useSend(
    () => request('DELETE', path),
    () => setAsking(false),
  );
  const name = revealHidden(user ?? 'The gateway');
  return (
    <Row
      title={name}
      chips={state === 'expired' && <StatusChip label="Expired" tone="warning" />}
      actions={
        mayChange && (
          <Button size="small" aria-label={`Disconnect ${name}`} onClick={() => setAsking(true)}>
            Disconnect
          </Button>
        )
      }
    >
      {connectedAt && (
        <>
          Connected <RelativeTime iso={connectedAt} />.{' '}
        </>
      )}
      <Literal>{scopes.join(' ')}</Literal>
      {asking && (
        <ConfirmDialog
          title={`Disconnect ${name}?`}
          verb="Disconnect"
          danger
          onConfirm={send}
          onClose={() => setAsking(false)}
          {...{ isPending, error }}
        >
          <Typography>Calls with this account fail until it is connected again.</Typography>
        </ConfirmDialog>
      )}
    </Row>
  );
}

/** Absent for a server that does not use OAuth. */
export function ConnectionsSection({
  server: { name, source },
}: {
  server: ServerStatus;
}): ReactElement | null {
  const { data, error } = useRead<ServerConnections>(
    source.kind === 'url' ? `servers/${name}/connections` : null,
    { live: true },
  );
  const mayChange = useIsAmong(ADMINS) && data?.mode !== 'client-credentials';
  const start = useSend(
    () => request<ConnectionStart>('POST', `connections/${name}`),
    ({ url }) => window.location.assign(url),
  );
  if (!data?.mode) return <LoadState error={error} />;
  const connect = mayChange && (
    <Button variant="outlined" size="small" disabled={start.isPending} onClick={() => start.send()}>
      {data.mode === 'shared' ? 'Connect the account' : 'Connect your account'}
    </Button>
  );
  return (
    <Section title="Accounts" action={connect}>
      <Typography color="textSecondary">
        {MODES[data.mode]}
        {mayChange && (
          <>
            {' '}
            If its provider asks for a redirect address, give <Literal>{data.redirectUri}</Literal>.
          </>
        )}
      </Typography>
      {start.error && <Alert severity="error">{start.error.message}</Alert>}
      <Rows
        items={data.connections.filter(({ state }) => state !== 'none')}
        empty={<Typography>No account is connected.</Typography>}
      >
        {(connection) => <Account key={connection.user} connection={connection} mayChange={mayChange} />}
      </Rows>
    </Section>
  );
}
