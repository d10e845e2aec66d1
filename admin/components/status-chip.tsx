import { alpha, Chip } from '@mui/material';
import type { ReactElement } from 'react';

export interface Status {
  readonly label: string;
  readonly tone: 'success' | 'warning' | 'error' | 'info' | 'neutral';
}

export function StatusChip({ label, tone }: Status): ReactElement {
  return (
    <Chip
      component="span"
      size="small"
      label={label}
      sx={({ palette }) => {
        const color = tone === 'neutral' ? palette.text.secondary : palette[tone].main;
        return {
          color,
          bgcolor: alpha(color, 0.11),
          height: 22,
          mr: 0.25,
          borderRadius: 0.75,
          fontSize: '0.75rem',
          fontWeight: 600,
          cursor: 'inherit',
        };
      }}
    />
  );
}
