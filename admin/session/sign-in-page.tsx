import { Alert, Box, Card, Divider, Stack, Typography } from '@mui/material';
import { useEffect, type ReactElement } from 'react';
import { useLocation } from 'react-admin';
import { Brand } from '../components/brand.js';
import { CodeBlock } from '../components/code-block.js';
import { SIGN_IN_PATH } from './auth-provider.js';
import { rememberDestination } from './destination.js';

/** The id goes into a command that someone will paste, so a link must not be able to put anything else there. */
const APPROVAL_PATH = /^\/approvals\/(\w[\w-]*)$/;

/** The page that sent the visitor here, as react-admin passes it on. */
function useDestination(): string | null {
  const from: { nextPathname?: string; nextSearch?: string } | null | undefined = useLocation().state;
  if (from?.nextPathname === undefined || from.nextPathname === SIGN_IN_PATH) return null;
  return from.nextPathname + (from.nextSearch ?? '');
}

export function SignInPage({ failure }: { failure: string | null }): ReactElement {
  const destination = useDestination();
  const approvalId = APPROVAL_PATH.exec(destination ?? '')?.[1];
  useEffect(() => {
    if (destination !== null) rememberDestination(destination);
  }, [destination]);

  return (
    <Box component="main" sx={{ minHeight: '100dvh', display: 'grid', placeItems: 'center', p: 2 }}>
      <title>Sign in · Gatehouse</title>
      <Stack spacing={3} sx={{ width: '100%', maxWidth: 420, pb: 10 }}>
        <Brand />
        <Card sx={{ display: 'grid', gap: 2, p: 3 }}>
          <Typography variant="h1">{approvalId ? 'Sign in to see this request' : 'Sign in'}</Typography>
          {failure && <Alert severity="warning">{failure}</Alert>}
          <Typography color="textSecondary">
            There is no password. To get a new link, run this where the gateway runs, or ask an admin to:
          </Typography>
          <CodeBlock>gatehouse sign-in USER</CodeBlock>
          <Typography color="textSecondary">
            USER is your user name; leave it out to sign in as the admin. Open the link that it prints in this
            browser{approvalId && ', and you come back to the request'}. Each link works once.
          </Typography>
          {approvalId && (
            <>
              <Divider />
              <Typography color="textSecondary">
                An admin can also read and grant it without signing in:
              </Typography>
              <CodeBlock>{`gatehouse approval show ${approvalId}`}</CodeBlock>
              <CodeBlock>{`gatehouse approval grant ${approvalId}`}</CodeBlock>
            </>
          )}
        </Card>
      </Stack>
    </Box>
  );
}
