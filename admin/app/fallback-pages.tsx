import { Button, Card, LinearProgress } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase, Navigate, useCanAccess } from 'react-admin';
import { EmptyState } from '../components/empty-state.js';
import { Page } from '../components/page.js';

export function Home(): ReactElement {
  const { canAccess, isPending } = useCanAccess({ resource: 'servers', action: 'list' });
  return isPending ? <Loading /> : <Navigate to={canAccess ? '/servers' : '/approvals'} replace />;
}

export function Loading(): ReactElement {
  return <LinearProgress aria-label="Loading" />;
}

export function NotFound(): ReactElement {
  return (
    <Page title="Page not found">
      <Card>
        <EmptyState
          title="Nothing lives at this address"
          action={
            <Button component={LinkBase} to="/">
              Go to the first page
            </Button>
          }
        >
          The link may be mistyped or cut short.
        </EmptyState>
      </Card>
    </Page>
  );
}

export function AccessDenied(): ReactElement {
  return (
    <Page title="No access">
      <Card>
        <EmptyState title="Your role cannot open this page">
          Servers, alerts and calls are open to admins and auditors. An admin can give you one of those roles.
        </EmptyState>
      </Card>
    </Page>
  );
}
