import { Link } from '@mui/material';
import type { MouseEvent, ReactElement, ReactNode } from 'react';
import { LinkBase } from 'react-admin';

/** A row is clickable as a whole. This gives the keyboard, and "open in a new tab", the same way in. */
export function RowLink({ to, children }: { to: string; children: ReactNode }): ReactElement {
  return (
    <Link
      component={LinkBase}
      to={to}
      onClick={(event: MouseEvent) => event.stopPropagation()}
      sx={{ fontWeight: 600 }}
    >
      {children}
    </Link>
  );
}
