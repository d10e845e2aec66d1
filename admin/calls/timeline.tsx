import { Box, Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { Status } from '../components/status-chip.js';

export function Timeline({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box component="ol" sx={{ m: 0, p: 0, listStyle: 'none' }}>
      {children}
    </Box>
  );
}

/** A dot on the line. Its colour only repeats what the words beside it say. */
export function Step({ tone, children }: { tone: Status['tone']; children: ReactNode }): ReactElement {
  return (
    <Stack
      component="li"
      sx={{
        position: 'relative',
        gap: 1,
        pl: 3.25,
        pb: 2.5,
        overflowWrap: 'anywhere',
        '&::before, &::after': { content: '""', position: 'absolute' },
        '&::before': {
          top: 5,
          left: 0,
          width: 11,
          height: 11,
          borderRadius: '50%',
          bgcolor: tone === 'neutral' ? 'text.disabled' : `${tone}.main`,
        },
        '&::after': { top: 21, bottom: 0, left: 5, width: '1px', bgcolor: 'divider' },
        '&:last-child': { pb: 0, '&::after': { display: 'none' } },
      }}
    >
      {children}
    </Stack>
  );
}
