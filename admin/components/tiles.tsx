import { Box, Card, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

/** A row of headline figures. */
export function Tiles({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box
      component="dl"
      sx={{
        display: 'grid',
        gap: { xs: 1.5, sm: 2.5 },
        m: 0,
        gridTemplateColumns: { xs: 'repeat(2, minmax(0, 1fr))', sm: 'repeat(4, minmax(0, 1fr))' },
      }}
    >
      {children}
    </Box>
  );
}

export function Tile({
  label,
  detail,
  children,
}: {
  label: string;
  detail?: ReactNode;
  children: ReactNode;
}): ReactElement {
  return (
    <Card sx={{ p: 2 }}>
      <Typography component="dt" variant="body2" color="textSecondary">
        {label}
      </Typography>
      <Typography component="dd" sx={{ fontSize: '1.625rem', fontWeight: 600, letterSpacing: '-0.015em' }}>
        {children}
      </Typography>
      <Typography component="dd" variant="body2" color="textSecondary">
        {detail}
      </Typography>
    </Card>
  );
}
