import { Box, Card, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Brand } from '../components/brand.js';

/** A page that stands outside the console's navigation. */
export function LoneCard({ title, children }: { title: string; children: ReactNode }): ReactElement {
  return (
    <Box component="main" sx={{ minHeight: '100dvh', display: 'grid', placeItems: 'center', p: 2 }}>
      <title>{`${title} · Gatehouse`}</title>
      <Stack spacing={3} sx={{ width: '100%', maxWidth: 420, minWidth: 0, pb: 10 }}>
        <Brand />
        <Card
          sx={{
            display: 'grid',
            gridTemplateColumns: 'minmax(0, 1fr)',
            gap: 2,
            p: 3,
            overflowWrap: 'anywhere',
          }}
        >
          <Typography variant="h1">{title}</Typography>
          {children}
        </Card>
      </Stack>
    </Box>
  );
}
