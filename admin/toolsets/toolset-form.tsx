import { Button, FormControlLabel, Stack, Switch, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { useNavigate, useParams } from 'react-admin';
import type { ToolsetSpec, ToolsetStatus } from '../../core/model/toolsets.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { NamesField } from '../components/choice-fields.js';
import { Field, Form } from '../components/form.js';
import { LoadState } from '../components/load-state.js';
import { ManagedNotice } from '../components/managed-notice.js';
import { Page } from '../components/page.js';
import { Columns, Section } from '../components/section.js';
import { TextDiff } from '../components/text-diff.js';
import { useDraft } from '../components/use-draft.js';
import { apiPathOf, pageOf, TOOLSETS } from './paths.js';
import { Saving, Warnings } from './saving.js';
import { ToolPicker } from './tool-picker.js';
import { usePreview } from './use-preview.js';

/** It keeps the revision that it was begun from, however often the page reads the toolset again. */
type Draft = Pick<ToolsetStatus, 'name' | 'entry' | 'revision'>;

const BLANK: Draft = {
  name: '',
  revision: 0,
  entry: { summary: '', servers: [], tools: [], exclude: [], descriptions: {}, compact: false },
};

function Contents({
  entry,
  onChange,
}: {
  entry: ToolsetSpec;
  onChange: (entry: ToolsetSpec) => void;
}): ReactElement {
  const { data: preview, error } = usePreview(entry);
  return (
    <>
      <Section title="Tools">
        <Typography color="textSecondary">
          A ticked server brings all its tools, prompts and resources, and those that it gains later.
        </Typography>
        <ToolPicker entry={entry} members={preview?.members ?? []} onChange={onChange} />
      </Section>
      <Columns>
        <Section title="By name or pattern">
          <NamesField
            name="entry.tools"
            label="Single tools"
            helperText="Such as github__get_*, where * stands for any text."
            value={entry.tools}
            onChange={(tools) => onChange({ ...entry, tools: [...tools] })}
          />
          <NamesField
            name="entry.exclude"
            label="Left out"
            helperText="These win over everything else."
            value={entry.exclude}
            onChange={(exclude) => onChange({ ...entry, exclude: [...exclude] })}
          />
        </Section>
        <Section title="Cost">
          <FormControlLabel
            label="Compact mode: clients see a search tool and two call tools"
            control={
              <Switch
                checked={entry.compact}
                onChange={(_event, compact) => onChange({ ...entry, compact })}
              />
            }
          />
          {preview && <Saving cost={preview} />}
          <Warnings warnings={error ? [error.message] : (preview?.warnings ?? [])} />
        </Section>
      </Columns>
    </>
  );
}

function ToolsetForm({ saved }: { saved?: ToolsetStatus }): ReactElement {
  const navigate = useNavigate();
  const [typed, setDraft] = useDraft<Draft>(`toolset.${saved?.name ?? ''}`);
  const [theirs, setTheirs] = useState<ToolsetSpec | null>(null);
  const { name, entry, revision } = typed ?? saved ?? BLANK;
  const change = (part: Partial<Draft>): void => setDraft({ name, entry, revision, ...part });
  const leave = (to: string): void => {
    setDraft(null);
    navigate(to);
  };
  const save = useSend(
    () =>
      saved
        ? request('PUT', apiPathOf(name), { entry, revision })
        : request('POST', 'toolsets', { name, entry }),
    () => leave(pageOf(name)),
  );
  const compare = useSend(
    () => request<ToolsetStatus>('GET', apiPathOf(name)),
    (latest) => {
      setTheirs(latest.entry);
      change({ revision: latest.revision });
      save.reset();
    },
  );
  const actions = (
    <>
      <Button type="submit" variant="contained" disabled={save.isPending}>
        {theirs ? 'Save over their change' : 'Save'}
      </Button>
      <Button onClick={() => leave(saved ? pageOf(name) : TOOLSETS.to)}>Cancel</Button>
    </>
  );
  return (
    <Form
      onSubmit={() => save.send()}
      error={compare.error ?? save.error}
      onConflict={saved && (() => compare.send())}
      actions={actions}
    >
      <Section title="About">
        <Stack direction={{ sm: 'row' }} sx={{ gap: 2 }}>
          {!saved && (
            <Field
              code
              name="name"
              label="Name"
              helperText="It becomes part of the URL."
              value={name}
              onChange={(text) => change({ name: text })}
              sx={{ flex: 1 }}
            />
          )}
          <Field
            name="entry.summary"
            label="Summary"
            helperText="For the people who choose a toolset."
            value={entry.summary}
            onChange={(summary) => change({ entry: { ...entry, summary } })}
            sx={{ flex: 2 }}
          />
        </Stack>
      </Section>
      <Contents entry={entry} onChange={(changed) => change({ entry: changed })} />
      {theirs && (
        <Section title="Their change">
          <TextDiff
            labels={['Saved now', 'Yours']}
            before={JSON.stringify(theirs, null, 2)}
            after={JSON.stringify(entry, null, 2)}
          />
        </Section>
      )}
    </Form>
  );
}

export function AddToolset(): ReactElement {
  return (
    <Page title="New toolset" parent={TOOLSETS}>
      <ToolsetForm />
    </Page>
  );
}

export function EditToolset(): ReactElement {
  const { name = '' } = useParams();
  const { data, error, isPending } = useRead<ToolsetStatus>(apiPathOf(name));
  return (
    <Page title={`Edit ${name}`} parent={{ label: name, to: pageOf(name) }}>
      <LoadState error={error} isPending={isPending} />
      {data?.managedBy === 'config' && <ManagedNotice what="This toolset" />}
      {data?.managedBy === 'api' && <ToolsetForm key={name} saved={data} />}
    </Page>
  );
}
