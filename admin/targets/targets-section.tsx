import { Box, Button, Typography } from '@mui/material';
import { useState, type ComponentProps, type ComponentType, type ReactElement, type ReactNode } from 'react';
import type { TargetKind, TargetSettings, TargetStatus } from '../../core/model/targets.js';
import { request, withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip, type Status } from '../components/status-chip.js';
import { AddButton, DangerButton } from '../people/buttons.js';
import { TargetDialog, type SettingsProps } from './target-dialog.js';
import { HIDDEN } from './wording.js';

interface Props<Kind extends TargetKind> {
  readonly kind: Kind;
  readonly title: string;
  readonly blank: TargetSettings[Kind];
  readonly Fields: ComponentType<SettingsProps<TargetSettings[Kind]>>;
  readonly describe: (settings: TargetSettings[Kind]) => string;
  /** What such targets are for. */
  readonly children: ReactNode;
}

function stateOf({ error, waiting }: TargetStatus): Status {
  if (error !== null) return { label: 'Failing', tone: 'error' };
  return waiting > 0 ? { label: 'Sending', tone: 'info' } : { label: 'Up to date', tone: 'success' };
}

function TestButton({ name }: { name: string }): ReactElement {
  const { send, data, isPending } = useSend(() =>
    // Why it failed shows in the row.
    request('POST', `notification-targets/${name}/test`).then(
      () => 'Delivered',
      () => 'Not delivered',
    ),
  );
  return (
    <>
      <Typography role="status" variant="body2" sx={{ '&:not(:empty)': { px: 0.625 } }}>
        {data}
      </Typography>
      <Button size="small" aria-label={`Send a test to ${name}`} disabled={isPending} onClick={() => send()}>
        Send a test
      </Button>
    </>
  );
}

export function TargetsSection<Kind extends TargetKind>({
  kind,
  title,
  blank,
  Fields,
  describe,
  children,
}: Props<Kind>): ReactElement {
  const { data, error, isPending } = useRead<TargetStatus<Kind>[]>(`${kind}-targets`, { live: true });
  const isAdmin = useIsAmong(ADMINS);
  const [opened, setOpened] = useState<ComponentProps<typeof TargetDialog<Kind>>['opened'] | null>(null);
  const unit = kind === 'export' ? 'event' : 'message';

  function rowOf(target: TargetStatus<Kind>): ReactElement {
    const { name, managedBy, revision, settings, waiting, error: problem } = target;
    const chips = (
      <>
        <StatusChip {...stateOf(target)} />
        {managedBy === 'config' && <StatusChip label="Managed in the config file" tone="neutral" />}
      </>
    );
    const actions = isAdmin && (
      <>
        {kind === 'notification' && <TestButton name={name} />}
        {managedBy === 'api' && (
          <>
            <Button size="small" aria-label={`Edit ${name}`} onClick={() => setOpened(target)}>
              Edit
            </Button>
            <DangerButton
              verb="Remove"
              what={name}
              act={() => request('DELETE', withQuery(`${kind}-targets/${name}`, { revision }))}
            >
              Nothing more is sent there
              {waiting > 0 && `, not even the ${countOf(waiting, unit)} that it has yet to take`}.
            </DangerButton>
          </>
        )}
      </>
    );
    return (
      <Row key={name} title={<Literal>{name}</Literal>} chips={chips} actions={actions}>
        {describe(settings)} · <Literal>{settings.url.replace(HIDDEN, '…')}</Literal>
        {problem && (
          <Box sx={{ color: 'error.main' }}>
            The last try failed: {revealHidden(problem.replace(/\.$/, ''))}.
          </Box>
        )}
        {waiting > 0 && <Box>{countOf(waiting, unit)} waiting.</Box>}
      </Row>
    );
  }

  const add = isAdmin && (
    <AddButton onClick={() => setOpened({ name: '', revision: null, settings: blank })}>
      Add a target
    </AddButton>
  );
  return (
    <Section title={title} action={add}>
      <Typography color="textSecondary">
        {data?.length === 0 && 'None yet. '}
        {children}
      </Typography>
      <LoadState error={error} isPending={isPending} />
      {data && <Rows items={data}>{rowOf}</Rows>}
      {opened && (
        <TargetDialog
          kind={kind}
          opened={opened}
          latest={data?.find(({ name }) => name === opened.name)}
          Fields={Fields}
          onClose={() => setOpened(null)}
        />
      )}
    </Section>
  );
}
