import { Box, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

export function Facts({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box component="dl" sx={{ display: 'grid', gridTemplateColumns: '7rem minmax(0, 1fr)', gap: 1.25, m: 0 }}>
      {children}
    </Box>
  );
}

/** Left out where it has no value. */
export function Fact({ label, children }: { label: string; children: ReactNode }): ReactElement | null {
  if (children === null || children === undefined || children === false) return null;
  return (
    <>
      <Typography component="dt" color="textSecondary">
        {label}
      </Typography>
      <Typography component="dd" sx={{ overflowWrap: 'anywhere' }}>
        {children}
      </Typography>
    </>
  );
}
