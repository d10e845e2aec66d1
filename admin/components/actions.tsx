import { Alert, Stack } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

/** The buttons that settle something, each as wide as a phone, below the reason why the last try failed. */
export function Actions({ error, children }: { error: Error | null; children: ReactNode }): ReactElement {
  return (
    <>
      {error && <Alert severity="error">{error.message}</Alert>}
      <Stack
        direction={{ sm: 'row' }}
        sx={{
          flexWrap: 'wrap',
          gap: 1.25,
          '& button': { minHeight: 44, px: 3 },
          '&:empty': { display: 'none' },
        }}
      >
        {children}
      </Stack>
    </>
  );
}
