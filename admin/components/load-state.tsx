import { Alert, Button, Skeleton } from '@mui/material';
import type { ReactElement } from 'react';
import { useRefresh } from 'react-admin';

/** Why a page has nothing to show yet, or why what it shows may be out of date. */
export function LoadState({
  error,
  isPending,
  onRetry,
}: {
  error?: Error | null;
  isPending?: boolean;
  onRetry?: () => void;
}): ReactElement | null {
  const refresh = useRefresh();
  if (error) {
    return (
      <Alert
        severity="error"
        action={
          <Button color="inherit" size="small" onClick={onRetry ?? refresh}>
            Retry
          </Button>
        }
      >
        {error.message}
      </Alert>
    );
  }
  return isPending ? <Skeleton variant="rounded" height={160} /> : null;
}
