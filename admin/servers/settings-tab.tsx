import { Alert, Box, Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import type { ServerEntry } from '../../core/model/server-admin.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { CodeBlock } from '../components/code-block.js';
import { Form } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { ManagedNotice } from '../components/managed-notice.js';
import { Section } from '../components/section.js';
import { TextDiff } from '../components/text-diff.js';
import { useDraft } from '../components/use-draft.js';
import { EntryFields, SourceField } from './entry-fields.js';
import { formOf, submissionOf, withoutSecrets, type EntryForm } from './entry-form.js';
import { entryText } from './entry-text.js';
import { secretNamer, storeSecrets } from './secrets.js';

/** Only the fields that were touched, so that after a conflict the others can take the newer values. */
interface Draft {
  readonly base: ServerEntry;
  readonly changes: Partial<EntryForm>;
}

function Editor({ server, latest }: { server: ServerStatus; latest: ServerEntry }): ReactElement {
  const path = `servers/${server.name}/entry`;
  const [draft, setDraft] = useDraft<Draft>(`server.${server.id}`, (kept) => ({
    ...kept,
    changes: withoutSecrets(kept.changes),
  }));
  const [theirs, setTheirs] = useState<{ before: string; after: string } | null>(null);
  const { base, changes } = draft ?? { base: latest, changes: {} };
  const form = { ...formOf(base.entry), ...changes };

  function discard(): void {
    setDraft(null);
    setTheirs(null);
  }
  const save = useSend(async () => {
    const { entry, secrets } = submissionOf(form, await secretNamer(server.name), base.entry);
    await request('PUT', path, { entry, revision: base.revision });
    await storeSecrets(secrets);
  }, discard);
  const catchUp = useSend(
    () => request<ServerEntry>('GET', path),
    (newer) => {
      setTheirs({ before: entryText(base.entry), after: entryText(newer.entry) });
      setDraft({ base: newer, changes });
      save.reset();
    },
  );

  const onChange = (more: Partial<EntryForm>): void => setDraft({ base, changes: { ...changes, ...more } });
  const actions = (
    <>
      <Button type="submit" variant="contained" disabled={!draft || save.isPending}>
        Save and restart
      </Button>
      {draft && (
        <Button
          onClick={() => {
            discard();
            save.reset();
          }}
        >
          Discard changes
        </Button>
      )}
    </>
  );
  return (
    <Form
      onSubmit={save.send}
      error={catchUp.error ?? save.error}
      onConflict={() => catchUp.send()}
      actions={actions}
    >
      <SourceField form={form} onChange={onChange} />
      <EntryFields form={form} onChange={onChange} />
      {theirs && (
        <>
          <Typography>
            This is what they changed. The form now has it too, except in the fields that you edited.
          </Typography>
          <TextDiff {...theirs} />
        </>
      )}
      {save.isDone && !draft && (
        <Alert severity="success" role="status">
          Saved. Any tool that now differs is held until you accept it.
        </Alert>
      )}
    </Form>
  );
}

export function SettingsTab({ server }: { server: ServerStatus }): ReactElement {
  const { data, error, isPending } = useRead<ServerEntry>(`servers/${server.name}/entry`, { live: true });
  const mayEdit = useIsAmong(ADMINS) && server.managedBy === 'api';
  return (
    <Box sx={{ maxWidth: 820 }}>
      <Section title="Settings">
        {server.managedBy === 'config' && <ManagedNotice what="This server" />}
        <LoadState error={error} isPending={isPending} />
        {data &&
          (mayEdit ? (
            <Editor server={server} latest={data} />
          ) : (
            <CodeBlock>{revealHidden(entryText(data.entry))}</CodeBlock>
          ))}
      </Section>
    </Box>
  );
}
