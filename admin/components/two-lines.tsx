import { Box, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

/** A value over its detail. Each is cut to one line, so that no caller's text can stretch a list. */
export function TwoLines({ children, detail }: { children: ReactNode; detail?: ReactNode }): ReactElement {
  return (
    <Box sx={{ display: 'grid', minWidth: 0, maxWidth: 340 }}>
      <Typography noWrap>{children}</Typography>
      <Typography noWrap variant="body2" color="textSecondary">
        {detail}
      </Typography>
    </Box>
  );
}
