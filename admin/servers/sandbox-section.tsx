import CheckIcon from '@mui/icons-material/CheckCircleOutlined';
import MissingIcon from '@mui/icons-material/RemoveCircleOutlined';
import { Box, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { PROTECTIONS, sandboxOf } from './wording.js';

function Protections({ inForce }: { inForce: readonly string[] }): ReactElement {
  return (
    <Box component="ul" sx={{ columns: '16rem 3', m: 0, p: 0 }}>
      {Object.entries(PROTECTIONS).map(([id, label]) => (
        <Stack component="li" key={id} direction="row" sx={{ gap: 1, py: 0.5, breakInside: 'avoid' }}>
          {inForce.includes(id) ? (
            <CheckIcon fontSize="small" color="success" titleAccess="In force" />
          ) : (
            <MissingIcon fontSize="small" color="disabled" />
          )}
          <Typography color={inForce.includes(id) ? 'textPrimary' : 'textSecondary'}>
            {inForce.includes(id) ? label : `${label}: not in force`}
          </Typography>
        </Stack>
      ))}
    </Box>
  );
}

function summaryOf({ sandbox, source, mechanism }: ServerStatus): string {
  if (source.kind === 'url')
    return 'It runs on another host, so the gateway governs its calls but cannot confine it.';
  if (sandbox === null) return 'No sandbox has been chosen, so it has not run.';
  if (sandbox === 'none')
    return 'It runs with no sandbox, and can reach whatever the gateway’s own user can.';
  return `Confined by ${mechanism ?? sandbox}.`;
}

export function SandboxSection({ server }: { server: ServerStatus }): ReactElement {
  const unconfined = server.sandbox === 'none';
  return (
    <Section
      title="Sandbox"
      action={<StatusChip label={sandboxOf(server)} tone={unconfined ? 'warning' : 'neutral'} />}
    >
      <Typography color="textSecondary">{summaryOf(server)}</Typography>
      {server.sandbox !== null && !unconfined && <Protections inForce={server.protections} />}
    </Section>
  );
}
