import { Alert, Button, Divider, Typography } from '@mui/material';
import { useEffect, type ReactElement } from 'react';
import { useLocation } from 'react-admin';
import type { SignInMethods } from '../../core/model/identity.js';
import { useRead } from '../api/use-read.js';
import { CodeBlock } from '../components/code-block.js';
import { LoadState } from '../components/load-state.js';
import { SIGN_IN_PATH } from './auth-provider.js';
import { rememberDestination } from './destination.js';
import { LoneCard } from './lone-card.js';
import { PasswordForm } from './password-form.js';

/** The id goes into a command that someone will paste, so a link must not be able to put anything else there. */
const APPROVAL_PATH = /^\/approvals\/(\w[\w-]*)$/;

/** The page that sent the visitor here, as react-admin passes it on. */
function useDestination(): string | null {
  const from: { nextPathname?: string; nextSearch?: string } | null | undefined = useLocation().state;
  if (from?.nextPathname === undefined || from.nextPathname === SIGN_IN_PATH) return null;
  return from.nextPathname + (from.nextSearch ?? '');
}

function Methods({ password, providers }: SignInMethods): ReactElement {
  return (
    <>
      {providers.map(({ name, label, url }) => (
        <Button key={name} href={url} variant="contained">
          Continue with {label}
        </Button>
      ))}
      {password && providers.length > 0 && <Divider sx={{ color: 'text.secondary' }}>or</Divider>}
      {password && <PasswordForm isMain={providers.length === 0} />}
      {(password || providers.length > 0) && <Divider />}
    </>
  );
}

export function SignInPage({ failure }: { failure: string | null }): ReactElement {
  const { data: methods, error, isPending } = useRead<SignInMethods>('sign-in-methods');
  const destination = useDestination();
  const approvalId = APPROVAL_PATH.exec(destination ?? '')?.[1];
  const purpose = approvalId
    ? ' to see this request'
    : destination?.startsWith('/consent/')
      ? ' to connect your client'
      : '';
  useEffect(() => {
    if (destination !== null) rememberDestination(destination);
  }, [destination]);

  return (
    <LoneCard title={`Sign in${purpose}`}>
      {failure && <Alert severity="warning">{failure}</Alert>}
      {methods ? <Methods {...methods} /> : <LoadState error={error} isPending={isPending} />}
      <Typography color="textSecondary">
        No password? For a one-time link, run this where the gateway runs, or ask an admin to:
      </Typography>
      <CodeBlock>gatehouse sign-in USER</CodeBlock>
      <Typography color="textSecondary">
        Leave USER out to sign in as the admin. Open the link in this browser
        {purpose && ', and you come back to the request'}.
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
    </LoneCard>
  );
}
