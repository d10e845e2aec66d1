import BackIcon from '@mui/icons-material/ChevronLeft';
import { Box, Link, Stack, Typography } from '@mui/material';
import type { MouseEventHandler, ReactElement, ReactNode } from 'react';
import { LinkBase } from 'react-admin';

interface Props {
  readonly title: string;
  readonly summary?: ReactNode;
  readonly parent?: { readonly label: string; readonly to: string; readonly onClick?: MouseEventHandler };
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

export function Page({ title, summary, parent, action, children }: Props): ReactElement {
  return (
    <Stack sx={{ gap: 2.5 }}>
      <title>{`${title} · Gatehouse`}</title>
      <Stack
        direction="row"
        sx={{ flexWrap: 'wrap', alignItems: 'flex-end', justifyContent: 'space-between', gap: 2 }}
      >
        <Box sx={{ flex: '1 1 12rem', minWidth: 0, overflowWrap: 'anywhere' }}>
          {parent && (
            <Link
              component={LinkBase}
              to={parent.to}
              onClick={parent.onClick}
              sx={{ display: 'inline-flex', alignItems: 'center', mb: 0.5, ml: -0.75 }}
            >
              <BackIcon fontSize="small" />
              {parent.label}
            </Link>
          )}
          <Typography variant="h1">{title}</Typography>
          <Typography color="textSecondary" sx={{ mt: 0.5 }}>
            {summary}
          </Typography>
        </Box>
        {action && (
          <Stack direction="row" sx={{ flexWrap: 'wrap', alignItems: 'center', gap: 1 }}>
            {action}
          </Stack>
        )}
      </Stack>
      {children}
    </Stack>
  );
}
