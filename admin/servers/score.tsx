import { Box, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { StatusChip, type Status } from '../components/status-chip.js';

export function Figure({ value, children }: { value: number | string; children: ReactNode }): ReactElement {
  return (
    <Typography color="textSecondary">
      <Box
        component="span"
        sx={{ color: 'text.primary', fontSize: '2.25rem', fontWeight: 600, lineHeight: 1 }}
      >
        {value}
      </Box>{' '}
      {children}
    </Typography>
  );
}

interface MeterProps {
  readonly certain: number;
  readonly possible?: number;
  readonly tone?: string;
}

/** Out of 100. Solid for what is certain, and pale for the points that rest on facts nobody has seen. */
export function Meter({ certain, possible = certain, tone = 'primary' }: MeterProps): ReactElement {
  const bgcolor = `${tone}.main`;
  return (
    <Stack
      aria-hidden
      direction="row"
      sx={{ height: 8, borderRadius: 1, overflow: 'hidden', bgcolor: 'divider' }}
    >
      <Box sx={{ bgcolor, width: `${certain}%` }} />
      <Box sx={{ bgcolor, width: `${possible - certain}%`, opacity: 0.35 }} />
    </Stack>
  );
}

/** One of the measures that a score is made of. */
export function Measure({
  label,
  value,
  children,
}: {
  label: ReactNode;
  value: number;
  children?: ReactNode;
}): ReactElement {
  return (
    <Stack sx={{ gap: 0.5 }}>
      <Stack direction="row" sx={{ justifyContent: 'space-between', gap: 2 }}>
        <Typography variant="h3">{label}</Typography>
        <Typography sx={{ fontWeight: 600 }}>{Math.round(value)}</Typography>
      </Stack>
      <Meter certain={value} />
      {children}
    </Stack>
  );
}

/** For a list. */
export function SafetyFigure({
  score,
  band,
}: {
  score: number | null | undefined;
  band: Status;
}): ReactElement {
  return (
    <Stack direction="row" sx={{ flex: 'none', alignItems: 'center', gap: 1 }}>
      <Typography sx={{ minWidth: '3ch', textAlign: 'right', fontWeight: 600 }}>{score}</Typography>
      <StatusChip {...band} />
    </Stack>
  );
}
