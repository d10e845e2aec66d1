import { Box, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { VulnerabilitySeverity } from '../../core/model/scan.js';
import { revealHidden } from './hidden-characters.js';
import { Literal } from './literal.js';
import { SEVERITIES } from './severities.js';
import { StatusChip } from './status-chip.js';

interface Props {
  readonly severity: VulnerabilitySeverity;
  /** The rule or advisory that it comes from. */
  readonly rule: string;
  readonly tool?: string | null;
  readonly message: string;
  readonly fix?: string;
}

export function Finding({ severity, rule, tool, message, fix }: Props): ReactElement {
  return (
    <Stack direction="row" sx={{ gap: 1 }}>
      <Box sx={{ flex: 'none', width: 72 }}>
        <StatusChip {...SEVERITIES[severity]} />
      </Box>
      <Box sx={{ minWidth: 0, overflowWrap: 'anywhere' }}>
        <Typography>{revealHidden(message)}</Typography>
        {fix && <Typography color="textSecondary">Fix: {revealHidden(fix)}</Typography>}
        <Typography variant="body2" color="textSecondary">
          <Literal>{tool ? `${rule} · ${tool}` : rule}</Literal>
        </Typography>
      </Box>
    </Stack>
  );
}
