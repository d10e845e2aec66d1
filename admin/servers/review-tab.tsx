import { Alert, Button, LinearProgress, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import type { ServerEntry } from '../../core/model/server-admin.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { Actions } from '../components/actions.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { Columns, Section } from '../components/section.js';
import { useSearchParam } from '../components/use-search-param.js';
import { ConnectionsSection } from './connections-section.js';
import { Headline } from './headline.js';
import { ReviewSection } from './review-section.js';
import { SafetySection } from './safety-section.js';
import { ScanSection } from './scan-section.js';
import { ActionDialog } from './server-actions.js';
import { ToolsTab } from './tools-tab.js';
import { useReview, type Reviewing, type ReviewSubject } from './use-review.js';
import { useScan } from './use-scan.js';
import { hasListed } from './wording.js';

function useSubject({ name, source: { kind, reference }, version }: ServerStatus): ReviewSubject | null {
  const [entry] = useSearchParam('entry');
  const settings = useRead<ServerEntry>(kind === 'url' ? `servers/${name}/entry` : null).data;
  if (entry) return { entry };
  if (kind === 'npm') return { npm: version ? reference.replace(/(?<=.)@.*|$/, `@${version}`) : reference };
  if (kind === 'pypi') return { pypi: reference };
  // The review of a bare address contacts it wherever it leads, which a stranger's address must not be.
  return settings ? { url: reference, offline: settings.entry.reach === 'public' } : null;
}

function doubtsAbout({ safety, state }: ServerStatus, { review, isPending }: Reviewing): string[] {
  const doubts = [
    safety?.band === 'risk' && 'Its Safety score is in the risk band.',
    review?.verdict === 'REJECT' && 'Its review rejects it.',
    isPending && 'Its review has not finished.',
    state !== 'disabled' && 'It has not listed its tools, so you have not seen them.',
  ];
  return doubts.filter((doubt) => doubt !== false);
}

function Decision({ server, reviewing }: { server: ServerStatus; reviewing: Reviewing }): ReactElement {
  const [dialog, setDialog] = useState<'enable' | 'remove' | null>(null);
  const { send, isPending, error } = useSend(() => request('POST', `servers/${server.name}/enable`));
  const isSettingUp = server.state === 'installing' || server.state === 'starting';
  const doubts = doubtsAbout(server, reviewing);
  const onClose = (): void => setDialog(null);
  return (
    <Section title="No client can reach this server yet">
      <Typography color="textSecondary">
        {isSettingUp
          ? 'It is being set up, scored and asked for its tools.'
          : 'Look through its scores, its review and its tools. You can deny single tools before anyone sees them.'}
      </Typography>
      {isSettingUp && <LinearProgress aria-label="Setting it up" />}
      <Actions error={dialog ? null : error}>
        <Button
          variant="contained"
          disabled={isSettingUp || isPending}
          onClick={() => (doubts.length > 0 ? setDialog('enable') : send())}
        >
          Enable
        </Button>
        <Button variant="outlined" onClick={() => setDialog('remove')}>
          Remove
        </Button>
      </Actions>
      {dialog === 'remove' && <ActionDialog server={server} verb="remove" onClose={onClose} />}
      {dialog === 'enable' && (
        <ConfirmDialog
          title={`Enable ${server.name} all the same?`}
          verb="Enable"
          onConfirm={send}
          {...{ onClose, isPending, error }}
        >
          <Alert severity="warning">{doubts.join(' ') || 'Nothing speaks against it any more.'}</Alert>
        </ConfirmDialog>
      )}
    </Section>
  );
}

/** The second step of adding a server, which also serves one that was disabled. */
export function ReviewTab({ server }: { server: ServerStatus }): ReactElement {
  const subject = useSubject(server);
  const isInstalling = server.state === 'installing';
  const reviewing = useReview(isInstalling ? null : subject);
  const { data: scan } = useScan(server.name);
  return (
    <>
      <Decision server={server} reviewing={reviewing} />
      <Headline server={server} />
      <ConnectionsSection server={server} />
      {!isInstalling && (
        <Columns>
          <SafetySection safety={server.safety} kind={server.source.kind} />
          <ReviewSection reviewing={reviewing} />
        </Columns>
      )}
      {scan && <ScanSection scan={scan} />}
      {hasListed(server) && <ToolsTab server={server} />}
    </>
  );
}
