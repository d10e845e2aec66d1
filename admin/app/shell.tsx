import { Box, ListItemButton, Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import {
  CanAccess,
  LinkBase,
  useLocation,
  useResourceDefinitions,
  type ResourceDefinition,
} from 'react-admin';
import { Brand } from '../components/brand.js';
import { Account } from '../session/account.js';

/** A column at the side on a wide screen, and a bar across the top on a narrow one. */
const SIDEBAR = {
  display: 'grid',
  gridTemplate: {
    xs: '"brand account" "nav nav" / auto minmax(0, 1fr)',
    md: '"brand" "nav" 1fr "account" / minmax(0, 1fr)',
  },
  gap: { xs: 1, md: 2 },
  p: 1.5,
  flex: 'none',
  width: { md: 224 },
  height: { md: '100dvh' },
  position: { md: 'sticky' },
  top: 0,
  bgcolor: 'background.paper',
  border: '0 solid',
  borderColor: 'divider',
  borderBottomWidth: { xs: 1, md: 0 },
  borderRightWidth: { md: 1 },
};

function NavigationItem({
  resource: { name, icon: Icon, options },
}: {
  resource: ResourceDefinition;
}): ReactElement {
  const selected = useLocation().pathname.split('/')[1] === name;
  return (
    <ListItemButton
      component={LinkBase}
      to={`/${name}`}
      selected={selected}
      aria-current={selected ? 'page' : undefined}
      sx={{
        flex: 'none',
        gap: 1.25,
        px: { xs: 1.25, sm: 1.5 },
        borderRadius: 1,
        fontWeight: 600,
        color: selected ? 'primary.main' : 'text.secondary',
      }}
    >
      <Icon fontSize="small" sx={{ display: { xs: 'none', sm: 'block' } }} />
      {options?.label}
    </ListItemButton>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactElement {
  const resources = Object.values(useResourceDefinitions());
  return (
    <Stack direction={{ md: 'row' }} sx={{ minHeight: '100dvh' }}>
      <Box component="header" sx={SIDEBAR}>
        <Box sx={{ gridArea: 'brand', alignSelf: 'center', px: { xs: 0.5, md: 1 }, pt: { md: 1.5 } }}>
          <Brand />
        </Box>
        <Stack component="nav" direction={{ xs: 'row', md: 'column' }} sx={{ gridArea: 'nav', gap: 0.5 }}>
          {resources.map((resource) => (
            <CanAccess key={resource.name} resource={resource.name} action="list">
              <NavigationItem resource={resource} />
            </CanAccess>
          ))}
        </Stack>
        <Box sx={{ gridArea: 'account' }}>
          <Account />
        </Box>
      </Box>
      <Box
        component="main"
        sx={{ flex: 1, minWidth: 0, width: '100%', maxWidth: 1280, mx: 'auto', p: { xs: 2, md: 4 } }}
      >
        {children}
      </Box>
    </Stack>
  );
}
