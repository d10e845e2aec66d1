import OpenIcon from '@mui/icons-material/ChevronRight';
import { Box, ListItemButton, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase } from 'react-admin';
import { useRead } from '../api/use-read.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { LoadState } from '../components/load-state.js';
import { Section } from '../components/section.js';
import { concernsOf, type Concern, type Standing } from './concerns.js';

const HOSTS_EVERY_MS = 15_000;

function Entry({ concern: { tone, title, detail, to } }: { concern: Concern }): ReactElement {
  return (
    <ListItemButton
      component={LinkBase}
      to={to}
      sx={{ gap: 1.5, px: 1.5, py: 1.25, border: 1, borderColor: 'divider', borderRadius: 1 }}
    >
      <Box sx={{ flex: 'none', width: 8, height: 8, borderRadius: '50%', bgcolor: `${tone}.main` }} />
      <Box sx={{ flex: 1, minWidth: 0 }}>
        <Typography sx={{ fontWeight: 600 }}>{title}</Typography>
        <Typography noWrap variant="body2" color="textSecondary">
          {revealHidden(detail)}
        </Typography>
      </Box>
      <OpenIcon fontSize="small" color="action" />
    </ListItemButton>
  );
}

export function Attention(): ReactElement {
  const isAdmin = useIsAmong(ADMINS);
  const approvals = useRead<Standing['approvals']>('approvals', { live: true });
  const alerts = useRead<Standing['alerts']>('alerts', { live: true });
  const servers = useRead<Standing['servers']>('servers', { live: true });
  const hosts = useRead<Standing['hosts']>('blocked-hosts', { live: HOSTS_EVERY_MS });
  const readings = [approvals, alerts, servers, hosts];
  const concerns = concernsOf({
    approvals: approvals.data ?? [],
    alerts: alerts.data ?? [],
    servers: servers.data ?? [],
    hosts: hosts.data ?? [],
  });
  const isAllKnown = readings.every(({ data, error }) => data && !error);
  const add = isAdmin && servers.data?.length === 0 && (
    <LinkButton variant="contained" to="/servers/add">
      Add the first server
    </LinkButton>
  );
  return (
    <Section title="Needs attention" action={add}>
      <LoadState error={readings.find(({ error }) => error)?.error} />
      {concerns.length > 0 ? (
        <Box
          sx={{
            display: 'grid',
            gap: 1.25,
            gridTemplateColumns: 'repeat(auto-fill, minmax(min(100%, 17rem), 1fr))',
          }}
        >
          {concerns.map((concern) => (
            <Entry key={concern.title} concern={concern} />
          ))}
        </Box>
      ) : (
        <Typography color="textSecondary">
          {isAllKnown
            ? 'Nothing. No call waits, no alert is open, no server is failing, and no host was blocked in the last day.'
            : 'Not known yet.'}
        </Typography>
      )}
    </Section>
  );
}
