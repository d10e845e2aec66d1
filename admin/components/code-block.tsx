import { Box } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { MONOSPACE } from '../app/theme.js';

export function CodeBlock({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box
      component="pre"
      sx={{
        m: 0,
        p: 1.5,
        borderRadius: 1,
        bgcolor: 'background.default',
        fontFamily: MONOSPACE,
        fontSize: '0.8125rem',
        textAlign: 'left',
        whiteSpace: 'pre-wrap',
        overflowWrap: 'anywhere',
      }}
    >
      {children}
    </Box>
  );
}
