import { Alert, Box, Card, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { Brand } from '../components/brand.js';
import { CodeBlock } from '../components/code-block.js';

export function SignInPage({ failure }: { failure: string | null }): ReactElement {
  return (
    <Box component="main" sx={{ minHeight: '100dvh', display: 'grid', placeItems: 'center', p: 2 }}>
      <title>Sign in · Gatehouse</title>
      <Stack spacing={3} sx={{ width: '100%', maxWidth: 420, pb: 10 }}>
        <Brand />
        <Card sx={{ display: 'grid', gap: 2, p: 3 }}>
          <Typography variant="h1">Sign in</Typography>
          {failure && <Alert severity="warning">{failure}</Alert>}
          <Typography color="textSecondary">
            There is no password. To get a new link, run this where the gateway runs:
          </Typography>
          <CodeBlock>gatehouse sign-in</CodeBlock>
          <Typography color="textSecondary">
            Then open the link that it prints. Each link works once.
          </Typography>
        </Card>
      </Stack>
    </Box>
  );
}
