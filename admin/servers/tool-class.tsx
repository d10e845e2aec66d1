import { Button, Menu, MenuItem, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ToolStatus } from '../../core/model/alerts.js';
import type { RiskClass } from '../../core/model/policy.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { revealHidden } from '../components/hidden-characters.js';
import { StatusChip, type Status } from '../components/status-chip.js';

export const RISKS: Record<RiskClass, Status> = {
  read: { label: 'Read', tone: 'neutral' },
  write: { label: 'Write', tone: 'info' },
  destructive: { label: 'Destructive', tone: 'error' },
};

const BASES: Record<ToolStatus['basis'], string> = {
  admin: 'Set by an admin',
  annotations: 'As the server claims',
  unannotated: 'The server makes no claim',
  untrusted: 'The server’s claims are not trusted',
  name: 'Its name belies the server’s claim',
};

/** A tool's risk class, where it comes from, and a way for an admin to overrule it. */
export function ToolClass({
  server,
  tool: { name, risk, basis, suggested },
}: {
  server: string;
  tool: ToolStatus;
}): ReactElement {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const { send, isPending, error } = useSend((given: RiskClass | null) =>
    request('POST', `servers/${server}/classes`, { classes: [{ tool: name, risk: given }] }),
  );
  return (
    <Stack direction="row" sx={{ flexWrap: 'wrap', alignItems: 'center', columnGap: 0.75 }}>
      <StatusChip {...RISKS[risk]} />
      <Typography variant="body2" color="textSecondary">
        {BASES[basis]}
        {suggested && suggested !== risk && `. Suggested: ${suggested}`}
      </Typography>
      {useIsAmong(ADMINS) && (
        <Button
          size="small"
          aria-haspopup="menu"
          aria-label={`Change the class of ${revealHidden(name)}`}
          disabled={isPending}
          onClick={(event) => setAnchor(event.currentTarget)}
          sx={{ minWidth: 0, py: 0.25 }}
        >
          Change
        </Button>
      )}
      <Menu
        open={anchor !== null}
        anchorEl={anchor}
        onClose={() => setAnchor(null)}
        onClick={() => setAnchor(null)}
      >
        {(Object.keys(RISKS) as RiskClass[]).map((choice) => (
          <MenuItem key={choice} selected={choice === risk} onClick={() => send(choice)}>
            {RISKS[choice].label}
            {choice === suggested && ' (suggested)'}
          </MenuItem>
        ))}
        {basis === 'admin' && <MenuItem onClick={() => send(null)}>Go by the server again</MenuItem>}
      </Menu>
      {error && (
        <Typography role="alert" variant="body2" color="error" sx={{ width: '100%' }}>
          {error.message}
        </Typography>
      )}
    </Stack>
  );
}
