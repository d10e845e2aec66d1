import { Alert, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { CopyButton } from '../components/copy-button.js';
import { Literal } from '../components/literal.js';

/** A credential that was just made. `what` ends the name of the button that copies it. */
export function ShownOnce({
  text,
  what,
  children,
}: {
  text: string;
  what: string;
  children: ReactNode;
}): ReactElement {
  return (
    <Alert severity="success">
      <Typography>{children}</Typography>
      <Stack direction="row" sx={{ alignItems: 'center', gap: 1, mt: 0.5 }}>
        <Literal>{text}</Literal>
        <CopyButton text={text} what={what} />
      </Stack>
    </Alert>
  );
}
