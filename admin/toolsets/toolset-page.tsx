import { Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { LinkBase, useNavigate, useParams } from 'react-admin';
import type { ToolsetStatus } from '../../core/model/toolsets.js';
import { request, withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { CopyButton } from '../components/copy-button.js';
import { Fact, Facts } from '../components/facts.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { ManagedNotice } from '../components/managed-notice.js';
import { Page } from '../components/page.js';
import { Columns, Section } from '../components/section.js';
import { MembersSection } from './members-section.js';
import { apiPathOf, pageOf, TOOLSETS } from './paths.js';
import { Saving, Warnings } from './saving.js';

function Changes({ toolset: { name, revision } }: { toolset: ToolsetStatus }): ReactElement {
  const navigate = useNavigate();
  const [isRemoving, setRemoving] = useState(false);
  const { send, error, isPending } = useSend(
    () => request('DELETE', withQuery(apiPathOf(name), { revision })),
    () => navigate(TOOLSETS.to),
  );
  return (
    <>
      <Button color="error" onClick={() => setRemoving(true)}>
        Remove
      </Button>
      <Button variant="contained" component={LinkBase} to={pageOf(name, 'edit')}>
        Edit
      </Button>
      {isRemoving && (
        <ConfirmDialog
          danger
          title={`Remove ${name}?`}
          verb="Remove"
          onConfirm={() => send()}
          onClose={() => setRemoving(false)}
          {...{ error, isPending }}
        >
          <Typography>
            Its URL stops working, and the clients there are disconnected. Its servers stay.
          </Typography>
        </ConfirmDialog>
      )}
    </>
  );
}

function EntrySection({ toolset: { url, entry } }: { toolset: ToolsetStatus }): ReactElement {
  const named = (names: readonly string[]): ReactElement | false =>
    names.length > 0 && <Literal>{names.join(', ')}</Literal>;
  return (
    <Section title="Entry">
      <Facts>
        <Fact label="URL">
          <Literal>{url}</Literal> <CopyButton text={url} what="the URL" />
        </Fact>
        <Fact label="Mode">
          {entry.compact ? 'Compact: a search tool and two call tools' : 'Every tool is listed'}
        </Fact>
        <Fact label="Servers">{named(entry.servers)}</Fact>
        <Fact label="Single tools">{named(entry.tools)}</Fact>
        <Fact label="Left out">{named(entry.exclude)}</Fact>
      </Facts>
    </Section>
  );
}

export function ToolsetPage(): ReactElement {
  const { name = '' } = useParams();
  const { data: toolset, error, isPending } = useRead<ToolsetStatus>(apiPathOf(name));
  const isEditable = useIsAmong(ADMINS) && toolset?.managedBy === 'api';
  return (
    <Page
      title={name}
      summary={revealHidden(toolset?.entry.summary ?? '')}
      parent={TOOLSETS}
      action={isEditable && <Changes toolset={toolset} />}
    >
      <LoadState error={error} isPending={isPending} />
      {toolset && (
        <>
          {toolset.managedBy === 'config' && <ManagedNotice what="This toolset" />}
          <Warnings warnings={toolset.warnings} />
          <Columns>
            <EntrySection toolset={toolset} />
            <Section title="Cost">
              <Saving cost={toolset} />
            </Section>
          </Columns>
          <MembersSection toolset={toolset} isEditable={isEditable} />
        </>
      )}
    </Page>
  );
}
