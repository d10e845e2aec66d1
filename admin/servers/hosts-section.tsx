import RemoveIcon from '@mui/icons-material/Close';
import { Alert, Box, Button, IconButton, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { HostActivity, ServerStatus } from '../../core/model/api.js';
import type { EgressAttempt, MANY_HOSTS } from '../../core/model/egress.js';
import type { ManagedHosts } from '../../core/model/server-admin.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { ManagedNotice } from '../components/managed-notice.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';
import { ShortList } from '../components/short-list.js';
import { StatusChip, type Status } from '../components/status-chip.js';

const FLOOD: typeof MANY_HOSTS = '*';

const BLOCKED_BECAUSE: Readonly<Record<string, string>> = {
  'not-listed': 'It is not on the list.',
  'private-address': 'Its name is listed, but leads to a private address, which must be listed too.',
  'gateway-address': 'This is the gateway itself, which no server may reach.',
} satisfies Record<NonNullable<EgressAttempt['reason']>, string>;

function grantPath(server: string, host: string): string {
  return `servers/${server}/hosts/${encodeURIComponent(host)}`;
}

function addressOf({ host, port }: HostActivity): string {
  return host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`;
}

function statusOf({ lastReason }: HostActivity, allowedSince: boolean): Status {
  if (allowedSince) return { label: 'Now allowed', tone: 'success' };
  return lastReason === null ? { label: 'Allowed', tone: 'neutral' } : { label: 'Blocked', tone: 'error' };
}

interface AttemptProps {
  readonly server: string;
  readonly attempt: HostActivity;
  readonly granted: readonly string[];
  readonly mayChange: boolean;
}

function Attempt({ server, attempt, granted, mayChange }: AttemptProps): ReactElement {
  const { send, isPending, error } = useSend((host: string) => request('PUT', grantPath(server, host)));
  const { host, allowed, blocked, lastReason, lastAttempt } = attempt;
  const address = addressOf(attempt);
  // A listed name that leads to a private address is opened by listing that address.
  const grant = addressOf({ ...attempt, host: attempt.lastAddress ?? host });
  const isLiftable = lastReason !== null && lastReason !== 'gateway-address' && host !== FLOOD;
  const allowedSince = isLiftable && granted.includes(grant);
  return (
    <Stack sx={{ gap: 1 }}>
      <Stack direction="row" sx={{ alignItems: 'center', justifyContent: 'space-between', gap: 2 }}>
        <Box sx={{ minWidth: 0 }}>
          <Typography variant="h3">
            {host === FLOOD ? 'Too many other hosts to list' : <Literal>{address}</Literal>}{' '}
            <StatusChip {...statusOf(attempt, allowedSince)} />
          </Typography>
          <Typography variant="body2" color="textSecondary">
            {allowed} allowed and {blocked} blocked. Last tried <RelativeTime iso={lastAttempt} />.{' '}
            {lastReason !== null && !allowedSince && BLOCKED_BECAUSE[lastReason]}
          </Typography>
        </Box>
        {mayChange && isLiftable && !allowedSince && (
          <Button
            variant="outlined"
            size="small"
            aria-label={`Allow ${grant}`}
            disabled={isPending}
            onClick={() => send(grant)}
          >
            Allow
          </Button>
        )}
      </Stack>
      {error && <Alert severity="error">{error.message}</Alert>}
    </Stack>
  );
}

function Grants({ server, granted, mayChange }: Omit<AttemptProps, 'attempt'>): ReactElement {
  const { send, error } = useSend((host: string) => request('DELETE', grantPath(server, host)));
  return (
    <>
      <Stack direction="row" sx={{ flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
        <Typography color="textSecondary">It may reach{granted.length === 0 && ' no host.'}</Typography>
        {granted.map((host) => (
          <Stack
            key={host}
            direction="row"
            sx={{
              alignItems: 'center',
              gap: 0.5,
              pl: 1,
              pr: mayChange ? 0 : 1,
              minHeight: 28,
              border: 1,
              borderColor: 'divider',
              borderRadius: 1,
            }}
          >
            <Typography>
              <Literal>{host}</Literal>
            </Typography>
            {mayChange && (
              <IconButton size="small" aria-label={`Block ${host} again`} onClick={() => send(host)}>
                <RemoveIcon fontSize="inherit" />
              </IconButton>
            )}
          </Stack>
        ))}
      </Stack>
      {error && <Alert severity="error">{error.message}</Alert>}
    </>
  );
}

export function HostsSection({ server: { name } }: { server: ServerStatus }): ReactElement {
  const { data: hosts, error, isPending } = useRead<ManagedHosts>(`servers/${name}/hosts`, { live: true });
  const mayChange = useIsAmong(ADMINS) && hosts?.managedBy === 'api';
  return (
    <Section title="Hosts">
      <LoadState error={error} isPending={isPending} />
      {hosts?.managedBy === 'config' && <ManagedNotice what="This list" />}
      {hosts && <Grants server={name} granted={hosts.granted} mayChange={mayChange} />}
      {hosts?.attempts.length === 0 && (
        <Typography color="textSecondary">It has not tried to reach any.</Typography>
      )}
      {hosts && hosts.attempts.length > 0 && (
        <ShortList>
          {hosts.attempts.map((attempt) => (
            <Attempt
              key={addressOf(attempt)}
              server={name}
              attempt={attempt}
              granted={hosts.granted}
              mayChange={mayChange}
            />
          ))}
        </ShortList>
      )}
    </Section>
  );
}
