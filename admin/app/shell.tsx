import MenuIcon from '@mui/icons-material/Menu';
import { Box, Drawer, IconButton, Stack } from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';
import { Brand } from '../components/brand.js';
import { useIsNarrow } from '../components/use-is-narrow.js';
import { Account } from '../session/account.js';
import { Navigation } from './navigation.js';

const COLUMN = { width: 232, height: '100dvh', gap: 2.5, p: 1.5 };

function BrandAndNavigation(): ReactElement {
  return (
    <>
      <Box sx={{ px: 1, pt: 1.5 }}>
        <Brand />
      </Box>
      <Navigation />
    </>
  );
}

function Sidebar(): ReactElement {
  return (
    <Box
      component="header"
      sx={{ flex: 'none', bgcolor: 'background.paper', borderRight: 1, borderColor: 'divider' }}
    >
      <Stack sx={{ ...COLUMN, position: 'sticky', top: 0 }}>
        <BrandAndNavigation />
        <Account />
      </Stack>
    </Box>
  );
}

function TopBar(): ReactElement {
  const [open, setOpen] = useState(false);
  return (
    <Stack
      component="header"
      direction="row"
      sx={{
        alignItems: 'center',
        gap: 0.5,
        p: 1,
        bgcolor: 'background.paper',
        borderBottom: 1,
        borderColor: 'divider',
      }}
    >
      <IconButton aria-label="Menu" aria-expanded={open} onClick={() => setOpen(true)}>
        <MenuIcon />
      </IconButton>
      <Brand />
      <Box sx={{ flex: 1, minWidth: 0 }}>
        <Account />
      </Box>
      <Drawer open={open} onClose={() => setOpen(false)} slotProps={{ paper: { 'aria-label': 'Menu' } }}>
        <Stack sx={COLUMN} onClick={() => setOpen(false)}>
          <BrandAndNavigation />
        </Stack>
      </Drawer>
    </Stack>
  );
}

export function Shell({ children }: { children: ReactNode }): ReactElement {
  return (
    <Stack direction={{ md: 'row' }} sx={{ minHeight: '100dvh' }}>
      {useIsNarrow() ? <TopBar /> : <Sidebar />}
      <Box
        component="main"
        sx={{ flex: 1, minWidth: 0, width: '100%', maxWidth: 1280, mx: 'auto', p: { xs: 2, md: 4 } }}
      >
        {children}
      </Box>
    </Stack>
  );
}
