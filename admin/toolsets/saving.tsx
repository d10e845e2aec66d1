import { Alert, Box, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { ListCost } from '../../core/model/toolsets.js';
import { countOf } from '../components/count.js';

function Bar({
  label,
  tokens,
  of,
  color,
}: {
  label: string;
  tokens: number;
  of: number;
  color: string;
}): ReactElement {
  return (
    <Box>
      <Stack direction="row" sx={{ justifyContent: 'space-between', gap: 2 }}>
        <Typography color="textSecondary">{label}</Typography>
        <Typography>{countOf(tokens, 'token')}</Typography>
      </Stack>
      <Box
        sx={{
          mt: 0.5,
          height: 8,
          minWidth: 4,
          width: `${(100 * tokens) / of}%`,
          borderRadius: 0.5,
          bgcolor: color,
        }}
      />
    </Box>
  );
}

/** What the list of tools costs in each mode. */
export function Saving({
  cost: { tools, fullTokens, compactTokens, savedTokens },
}: {
  cost: ListCost;
}): ReactElement {
  const most = Math.max(fullTokens, compactTokens);
  return (
    <Stack sx={{ gap: 1.5 }}>
      <Bar label={`${countOf(tools, 'tool')} in full`} tokens={fullTokens} of={most} color="text.disabled" />
      <Bar label="In compact mode" tokens={compactTokens} of={most} color="primary.main" />
      <Typography>
        {savedTokens > 0
          ? `Compact mode saves about ${countOf(savedTokens, 'token')} (${Math.floor((100 * savedTokens) / fullTokens)}%) on every request.`
          : 'So few tools cost less in full.'}
      </Typography>
    </Stack>
  );
}

export function Warnings({ warnings }: { warnings: readonly string[] }): ReactElement | null {
  if (warnings.length === 0) return null;
  return (
    <Alert severity="warning" sx={{ whiteSpace: 'pre-line', overflowWrap: 'anywhere' }}>
      {warnings.join('\n')}
    </Alert>
  );
}
