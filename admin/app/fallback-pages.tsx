import { Button, Card, LinearProgress } from '@mui/material';
import type { ReactElement } from 'react';
import { LinkBase, Navigate } from 'react-admin';
import { EmptyState } from '../components/empty-state.js';
import { Page } from '../components/page.js';
import { admits, READERS, useRoles, type Audience } from './roles.js';

export function Home(): ReactElement {
  const roles = useRoles();
  if (roles === undefined) return <Loading />;
  if (admits(READERS, roles)) return <Navigate to="/overview" replace />;
  return <Navigate to={roles.includes('approver') ? '/approvals' : '/connect'} replace />;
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

export function Broken(): ReactElement {
  return (
    <Page title="This page did not open">
      <Card>
        <EmptyState
          title="The console may be out of date"
          action={<Button onClick={() => window.location.reload()}>Load it again</Button>}
        >
          That happens after the gateway has been upgraded, and while it cannot be reached.
        </EmptyState>
      </Card>
    </Page>
  );
}

export function AccessDenied({ audience = READERS }: { audience?: Audience }): ReactElement {
  return (
    <Page title="No access">
      <Card>
        <EmptyState title="Your role cannot open this page">
          It needs the {[audience].flat().join(' or ')} role, which an admin can give you.
        </EmptyState>
      </Card>
    </Page>
  );
}
