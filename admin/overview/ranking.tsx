import { Box, Link, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { LinkBase } from 'react-admin';
import type { CallTotals } from '../../core/model/calls.js';
import { Section } from '../components/section.js';

interface Entry extends CallTotals {
  readonly name: ReactNode;
  /** Where its calls are listed. */
  readonly to: string;
}

export function Ranking({ title, entries }: { title: string; entries: readonly Entry[] }): ReactElement {
  const most = Math.max(...entries.map(({ calls }) => calls));
  return (
    <Section title={title}>
      {entries.length === 0 && <Typography color="textSecondary">None in this period.</Typography>}
      <Stack component="ol" sx={{ gap: 1.25, m: 0, p: 0, listStyle: 'none' }}>
        {entries.map(({ name, to, calls, denied }) => (
          <li key={to}>
            <Stack direction="row" sx={{ alignItems: 'baseline', gap: 1.5 }}>
              <Link
                noWrap
                component={LinkBase}
                to={to}
                variant="body1"
                color="textPrimary"
                sx={{ mr: 'auto' }}
              >
                {name}
              </Link>
              {denied > 0 && (
                <Typography variant="body2" color="textSecondary" sx={{ flex: 'none' }}>
                  {denied.toLocaleString()} refused
                </Typography>
              )}
              <Typography sx={{ fontWeight: 600 }}>{calls.toLocaleString()}</Typography>
            </Stack>
            <Box
              sx={{
                width: `${(100 * calls) / most}%`,
                minWidth: 4,
                height: 4,
                mt: 0.5,
                borderRadius: 1,
                bgcolor: 'primary.main',
                opacity: 0.6,
              }}
            />
          </li>
        ))}
      </Stack>
    </Section>
  );
}
