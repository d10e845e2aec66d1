import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import { MONOSPACE } from '../app/theme.js';
import { revealHidden } from './hidden-characters.js';

/** A name that a server or a caller chose. */
export function Literal({ children }: { children: string }): ReactElement {
  return (
    <Box component="bdi" sx={{ fontFamily: MONOSPACE, fontSize: '0.93em', overflowWrap: 'anywhere' }}>
      {revealHidden(children)}
    </Box>
  );
}
