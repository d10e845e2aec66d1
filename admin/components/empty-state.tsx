import { Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

interface Props {
  readonly title: string;
  readonly children: ReactNode;
  /** The way on from here. */
  readonly action?: ReactNode;
}

export function EmptyState({ title, children, action }: Props): ReactElement {
  return (
    <Stack sx={{ alignItems: 'center', gap: 1.5, px: 2, py: 7, textAlign: 'center' }}>
      <Typography variant="h2">{title}</Typography>
      <Typography color="textSecondary" sx={{ maxWidth: 460 }}>
        {children}
      </Typography>
      {action}
    </Stack>
  );
}
