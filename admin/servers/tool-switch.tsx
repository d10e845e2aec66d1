import { Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { Effect } from '../../core/model/calls.js';
import type { ServerAccess, SwitchEffect, ToolAccess } from '../../core/model/server-admin.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Segments } from '../components/segments.js';
import { StatusChip } from '../components/status-chip.js';

/** Mildest first. */
const EFFECTS = {
  allow: { label: 'Allow', tone: 'success' },
  confirm: { label: 'Confirm', tone: 'warning' },
  approve: { label: 'Needs approval', tone: 'warning' },
  deny: { label: 'Deny', tone: 'error' },
} as const satisfies Record<Effect, unknown>;
const { approve: _approve, ...POSITIONS } = EFFECTS;

function rankOf(effect: Effect): number {
  return Object.keys(EFFECTS).indexOf(effect);
}

function nameRules(ids: readonly string[]): string {
  return `${ids.length > 1 ? 'rules' : 'rule'} ${ids.map((id) => `“${id}”`).join(', ')}`;
}

/** What moving the switch there would take from rules that someone wrote. Empty where that is nothing. */
function widening({ restrictedBy, granted }: ToolAccess, wanted: SwitchEffect): string {
  const lifted = restrictedBy.filter(({ effect }) => rankOf(effect) > rankOf(wanted)).map(({ id }) => id);
  return [
    lifted.length > 0 && `This exempts the tool from the ${nameRules(lifted)}, for everybody.`,
    !granted &&
      wanted !== 'deny' &&
      'No rule allows this tool so far. This adds one that allows it to everybody.',
  ]
    .filter(Boolean)
    .join(' ');
}

function causeOf({ effect, restrictedBy, granted, variesBy }: ToolAccess): string {
  const deciding = restrictedBy.filter((rule) => rule.effect === effect).map(({ id }) => id);
  return [
    effect === 'approve' && 'A second person must approve.',
    deciding.length > 0 ? `By the ${nameRules(deciding)}.` : !granted && 'No rule allows it.',
    variesBy.length > 0 && `Differs for some calls: ${nameRules(variesBy)}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function ToolSwitch({
  server,
  access,
  policy,
}: {
  server: string;
  access: ToolAccess;
  policy: ServerAccess;
}): ReactElement {
  const { tool, effect } = access;
  const mayChange = useIsAmong(ADMINS) && policy.managedBy === 'api';
  // The version is that of the moment of the click, since the question is worded from it.
  const [asked, setAsked] = useState<{ effect: SwitchEffect; baseVersion: number; warning: string } | null>(
    null,
  );
  const { send, isPending, error, reset } = useSend(
    (change: { effect: SwitchEffect; baseVersion: number }) =>
      request('POST', `servers/${server}/access`, {
        tool,
        effect: change.effect,
        baseVersion: change.baseVersion,
      }),
    () => setAsked(null),
  );

  function move(wanted: SwitchEffect): void {
    const change = { effect: wanted, baseVersion: policy.policyVersion, warning: widening(access, wanted) };
    reset();
    if (change.warning) setAsked(change);
    else send(change);
  }

  return (
    <Stack sx={{ alignItems: 'flex-start', gap: 0.5, overflowWrap: 'anywhere' }}>
      {mayChange ? (
        <Segments
          label={`Access to ${revealHidden(tool)}`}
          choices={POSITIONS}
          value={effect === 'approve' ? null : effect}
          onChange={(wanted) => !isPending && move(wanted)}
        />
      ) : (
        <StatusChip {...EFFECTS[effect]} />
      )}
      <Typography variant="body2" color="textSecondary">
        {causeOf(access)}
      </Typography>
      {error && !asked && (
        <Typography role="alert" variant="body2" color="error">
          {error.message}
        </Typography>
      )}
      {asked && (
        <ConfirmDialog
          title={`Set ${revealHidden(tool)} to ${asked.effect}?`}
          verb="Change the policy"
          onConfirm={() => send(asked)}
          onClose={() => setAsked(null)}
          {...{ isPending, error }}
        >
          <Typography>{asked.warning}</Typography>
        </ConfirmDialog>
      )}
    </Stack>
  );
}
