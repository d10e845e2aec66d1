import DarkModeIcon from '@mui/icons-material/DarkModeOutlined';
import LightModeIcon from '@mui/icons-material/LightModeOutlined';
import LogoutIcon from '@mui/icons-material/Logout';
import { Box, IconButton, Link, Stack, Tooltip, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase, useGetIdentity, useLogout, useNotify, useTheme } from 'react-admin';

export function Account(): ReactElement {
  const { identity } = useGetIdentity();
  const [theme, setTheme] = useTheme();
  const logout = useLogout();
  const notify = useNotify();
  const otherTheme = theme === 'dark' ? 'light' : 'dark';

  function signOut(): void {
    logout({}, undefined, false).catch((error: Error) => {
      const message = `You are still signed in. ${error.message}`;
      notify(message, { type: 'error', messageArgs: { _: message } });
    });
  }

  return (
    <Stack direction="row" sx={{ alignItems: 'center', minWidth: 0 }}>
      <Box sx={{ flex: 1, minWidth: 0, px: 1, textAlign: { xs: 'right', md: 'left' } }}>
        <Typography noWrap sx={{ fontWeight: 600 }}>
          {identity && (
            <Link component={LinkBase} to="/account" color="inherit" title="Your account">
              {identity.fullName}
            </Link>
          )}
        </Typography>
        <Typography
          noWrap
          variant="body2"
          color="textSecondary"
          sx={{ display: { xs: 'none', md: 'block' } }}
        >
          {identity && `Role: ${identity.roles.join(', ') || 'user'}`}
        </Typography>
      </Box>
      <Tooltip title={`Use the ${otherTheme} theme`}>
        <IconButton onClick={() => setTheme(otherTheme)}>
          {theme === 'dark' ? <LightModeIcon fontSize="small" /> : <DarkModeIcon fontSize="small" />}
        </IconButton>
      </Tooltip>
      <Tooltip title="Sign out">
        <IconButton onClick={signOut}>
          <LogoutIcon fontSize="small" />
        </IconButton>
      </Tooltip>
    </Stack>
  );
}
