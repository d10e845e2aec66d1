import { Alert, Box, Button, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { useCanAccess } from 'react-admin';
import type { HostActivity } from '../../core/model/api.js';
import type { EgressAttempt, MANY_HOSTS } from '../../core/model/egress.js';
import { useChange } from '../api/use-change.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';
import { ShortList } from '../components/short-list.js';
import { StatusChip, type Status } from '../components/status-chip.js';
import { useServerPart } from './use-server-part.js';

const FLOOD: typeof MANY_HOSTS = '*';

const BLOCKED_BECAUSE: Readonly<Record<string, string>> = {
  'not-listed': 'It is not on the list.',
  'private-address': 'Its name is listed, but leads to a private address, which must be listed too.',
  'gateway-address': 'This is the gateway itself, which no server may reach.',
} satisfies Record<NonNullable<EgressAttempt['reason']>, string>;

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
}

function Attempt({ server, attempt, granted }: AttemptProps): ReactElement {
  const { canAccess: isAdmin } = useCanAccess({ resource: 'servers', action: 'edit' });
  const { send, isPending, error } = useChange('hosts', server);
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
        {isAdmin && isLiftable && !allowedSince && (
          <Button
            variant="outlined"
            size="small"
            aria-label={`Allow ${grant}`}
            disabled={isPending}
            onClick={() => send({ allow: grant })}
          >
            Allow
          </Button>
        )}
      </Stack>
      {error && <Alert severity="error">{error.message}</Alert>}
    </Stack>
  );
}

export function HostsSection({ name }: { name: string }): ReactElement {
  const { value: hosts, error, isPending } = useServerPart(name, 'hosts');
  return (
    <Section title="Hosts">
      <LoadState error={error} isPending={isPending} />
      {hosts && (
        <Typography color="textSecondary">
          It may reach {hosts.granted.length > 0 ? <Literal>{hosts.granted.join(', ')}</Literal> : 'no host'}.
          {hosts.attempts.length === 0 && ' It has tried none.'}
        </Typography>
      )}
      {hosts && hosts.attempts.length > 0 && (
        <ShortList>
          {hosts.attempts.map((attempt) => (
            <Attempt key={addressOf(attempt)} server={name} attempt={attempt} granted={hosts.granted} />
          ))}
        </ShortList>
      )}
    </Section>
  );
}
