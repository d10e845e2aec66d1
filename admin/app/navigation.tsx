import { Box, ListItemButton, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase, useLocation } from 'react-admin';
import { useRead } from '../api/use-read.js';
import { StatusChip } from '../components/status-chip.js';
import type { Area } from './area.js';
import { NAVIGATION } from './areas.js';
import { admits, useRoles } from './roles.js';

const COUNT_EVERY_MS = 10_000;

function Entry({ area: { name, label, icon: Icon, waiting } }: { area: Area }): ReactElement {
  const selected = useLocation().pathname.split('/')[1] === name;
  const count = useRead<unknown[]>(waiting ?? null, { live: COUNT_EVERY_MS }).data?.length ?? 0;
  return (
    <ListItemButton
      component={LinkBase}
      to={`/${name}`}
      selected={selected}
      aria-current={selected ? 'page' : undefined}
      aria-description={count > 0 ? `${count} waiting` : undefined}
      sx={{
        flex: 'none',
        gap: 1.25,
        px: 1.5,
        py: { xs: 1.25, md: 0.75 },
        borderRadius: 1,
        fontSize: '0.875rem',
        fontWeight: 600,
        color: selected ? 'primary.main' : 'text.secondary',
      }}
    >
      <Icon fontSize="small" />
      {label}
      {count > 0 && (
        <Box aria-hidden sx={{ display: 'flex', ml: 'auto' }}>
          <StatusChip label={count.toLocaleString()} tone="warning" />
        </Box>
      )}
    </ListItemButton>
  );
}

/** Only the areas that the user's roles can open. */
export function Navigation(): ReactElement {
  const roles = useRoles();
  const groups = Object.entries(NAVIGATION)
    .map(([heading, areas]) => ({ heading, areas: areas.filter(({ audience }) => admits(audience, roles)) }))
    .filter(({ areas }) => areas.length > 0);
  const needsHeadings = groups.some(({ areas }) => areas.length > 2);
  return (
    <Stack
      component="nav"
      aria-label="Main"
      sx={{ flex: 1, gap: needsHeadings ? 2 : 0.25, overflowY: 'auto' }}
    >
      {groups.map(({ heading, areas }) => (
        <Stack key={heading} sx={{ gap: 0.25 }}>
          {needsHeadings && (
            <Typography variant="caption" color="textSecondary" sx={{ px: 1.5, pb: 0.25 }}>
              {heading}
            </Typography>
          )}
          {areas.map((area) => (
            <Entry key={area.name} area={area} />
          ))}
        </Stack>
      ))}
    </Stack>
  );
}
