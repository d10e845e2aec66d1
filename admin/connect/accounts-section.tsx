import { Alert, Button } from '@mui/material';
import type { ReactElement } from 'react';
import { useLocation } from 'react-admin';
import type {
  ConnectionStart,
  ConnectionState,
  OAuthMode,
  OwnConnection,
} from '../../core/model/connections.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { RelativeTime } from '../components/relative-time.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip, type Status } from '../components/status-chip.js';
import { DangerButton } from '../people/buttons.js';

const STATES: Record<ConnectionState, Status> = {
  connected: { label: 'Connected', tone: 'success' },
  expired: { label: 'Expired', tone: 'warning' },
  none: { label: 'Not connected', tone: 'neutral' },
};

const MODES: Record<OAuthMode, string> = {
  'per-user': 'It is called with your own account',
  shared: 'It is called with one account for everyone, which an admin connects',
  'client-credentials': 'It is called with the gateway’s own account',
};

async function goToProvider(server: string): Promise<void> {
  const { url } = await request<ConnectionStart>('POST', `connections/${server}`);
  if (!/^https?:\/\//i.test(url)) throw new Error('The server’s sign-in page is not a web address.');
  window.location.assign(url);
}

/** Accounts at remote servers that ask for one. Absent where none does. */
export function AccountsSection(): ReactElement {
  const query = new URLSearchParams(useLocation().search);
  const { data = [], error } = useRead<OwnConnection[]>('connections');
  const start = useSend(goToProvider);
  if (data.length === 0) return <LoadState error={error} />;
  const wanted = query.get('server');
  const done = data.find(({ server, state }) => server === query.get('connected') && state === 'connected');

  function rowOf({ server, mode, state, scopes, connectedAt, mayChange }: OwnConnection): ReactElement {
    const verb = state === 'none' ? 'Connect' : 'Reconnect';
    const actions = mayChange && (
      <>
        <Button
          size="small"
          variant={server === wanted ? 'contained' : 'text'}
          sx={server === wanted ? { mx: 0.625, px: 1.5 } : undefined}
          aria-label={`${verb} ${server}`}
          disabled={start.isPending}
          onClick={() => start.send(server)}
        >
          {verb}
        </Button>
        {state !== 'none' && (
          <DangerButton
            verb="Disconnect"
            what={server}
            act={() => request('DELETE', `connections/${server}`)}
          >
            {mode === 'per-user' ? 'Your' : 'Everyone’s'} calls to it are refused until it is connected again.
          </DangerButton>
        )}
      </>
    );
    return (
      <Row key={server} title={server} chips={<StatusChip {...STATES[state]} />} actions={actions}>
        {MODES[mode]}
        {connectedAt && (
          <>
            {' '}
            · connected <RelativeTime iso={connectedAt} />
          </>
        )}
        {scopes.length > 0 && ` · may use ${revealHidden(scopes.join(', '))}`}
      </Row>
    );
  }

  return (
    <Section title="Accounts at other services">
      {done && (
        <Alert severity="success">{done.server} is connected. Go back to your client, and try again.</Alert>
      )}
      {start.error && <Alert severity="error">{start.error.message}</Alert>}
      <Rows items={data.toSorted((a, b) => Number(b.server === wanted) - Number(a.server === wanted))}>
        {rowOf}
      </Rows>
    </Section>
  );
}
