import { Alert, Button, MenuItem, TextField, Typography } from '@mui/material';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactElement } from 'react';
import type { CatalogEntry, CatalogPage, LaunchInput, ServerProposal } from '../../../core/model/catalog.js';
import { QUERY_OPTIONS } from '../../api/query-options.js';
import { refusedFields, request, withQuery } from '../../api/request.js';
import { useRead } from '../../api/use-read.js';
import { addPath, bandOf, titleOf } from '../../catalog/wording.js';
import { NamesField } from '../../components/choice-fields.js';
import { EmptyState } from '../../components/empty-state.js';
import { asSentence, Field, Form } from '../../components/form.js';
import { revealHidden } from '../../components/hidden-characters.js';
import { LinkButton } from '../../components/link-button.js';
import { LoadState } from '../../components/load-state.js';
import { Row, Rows } from '../../components/rows.js';
import { Section } from '../../components/section.js';
import { StatusChip } from '../../components/status-chip.js';
import { useDraft } from '../../components/use-draft.js';
import { useSearchParam } from '../../components/use-search-param.js';
import { NameField } from './name-field.js';
import { useAdd } from './use-add.js';

const MATCHES_SHOWN = 8;

function Picker(): ReactElement {
  const [q, setQ] = useState('');
  const { data, error, isPending } = useRead<CatalogPage>(
    withQuery('catalog/entries', { q, limit: MATCHES_SHOWN }),
    { keep: true },
  );
  const empty = (
    <EmptyState
      title={q ? 'Nothing matches that' : 'The catalog is empty'}
      action={<LinkButton to="/catalog/sources">Crawl a registry</LinkButton>}
    >
      It holds the servers of the registries that you have crawled.
    </EmptyState>
  );
  return (
    <Section
      title="A server from the catalog"
      action={
        <LinkButton size="small" to="/catalog">
          Browse all
        </LinkButton>
      }
    >
      <TextField
        type="search"
        label="Search the catalog"
        value={q}
        onChange={(event) => setQ(event.target.value)}
      />
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Rows items={data.entries} empty={empty}>
          {(entry) => (
            <Row
              key={entry.id}
              title={titleOf(entry)}
              chips={<StatusChip {...bandOf(entry)} />}
              actions={
                entry.launch && (
                  <LinkButton size="small" aria-label={`Choose ${titleOf(entry)}`} to={addPath(entry)}>
                    Choose
                  </LinkButton>
                )
              }
            >
              {revealHidden(entry.description)}
            </Row>
          )}
        </Rows>
      )}
    </Section>
  );
}

function InputField({
  input,
  value,
  onChange,
}: {
  input: LaunchInput;
  value: string;
  onChange: (value: string) => void;
}): ReactElement {
  const { id, description, required, secret, choices } = input;
  const hints = [
    description && asSentence(description),
    input.default && `Left empty: ${input.default}.`,
    secret && 'It is stored encrypted.',
  ];
  return (
    <Field
      name={`values.${id}`}
      label={revealHidden(id)}
      helperText={revealHidden(hints.filter(Boolean).join(' '))}
      select={choices.length > 0}
      {...(secret && { type: 'password', autoComplete: 'new-password' })}
      {...{ required, value, onChange }}
    >
      {choices.map((choice) => (
        <MenuItem key={choice} value={choice}>
          {revealHidden(choice)}
        </MenuItem>
      ))}
    </Field>
  );
}

interface Draft {
  readonly name?: string;
  readonly option?: number;
  readonly egress?: readonly string[];
  readonly values?: Readonly<Record<string, string>>;
  readonly secrets?: Readonly<Record<string, string>>;
}

function Proposal({ id }: { id: string }): ReactElement {
  const entry = useRead<CatalogEntry>(`catalog/entries/${encodeURIComponent(id)}`).data;
  const [stored, setDraft] = useDraft<Draft>(`add.catalog.${id}`, (kept) => ({ ...kept, secrets: {} }));
  const draft = stored ?? {};
  const { option, values = {}, secrets = {} } = draft;
  const propose = (more?: object): Promise<ServerProposal> =>
    request('POST', 'catalog/proposal', { entry: id, option, ...more });
  const {
    data: proposal,
    error,
    isPending,
  } = useQuery({
    ...QUERY_OPTIONS,
    queryKey: ['proposal', id, option],
    queryFn: () => propose(),
    placeholderData: keepPreviousData,
  });
  const name = draft.name ?? proposal?.name ?? '';

  const add = useAdd(
    async () => {
      const filled = (given: typeof values): string[][] =>
        Object.entries(given).filter(
          ([key, value]) => value !== '' && proposal?.inputs.some((input) => input.id === key),
        );
      const final = await propose({
        name,
        values: Object.fromEntries(filled(values)),
        secrets: filled(secrets).map(([key]) => key),
      });
      const lacking = final.inputs.filter((input) =>
        input.secret ? input.required && !secrets[input.id] : final.missing.includes(input.id),
      );
      if (lacking.length > 0)
        throw refusedFields(
          lacking.map((input) => ({ path: `values.${input.id}`, message: 'the server needs this' })),
        );
      return {
        name,
        entry: { ...final.entry, ...(draft.egress && { egress: draft.egress }) },
        secrets: Object.fromEntries(
          final.inputs.flatMap(({ id: key, secret }) => {
            const value = secrets[key];
            return secret && value ? [[secret, value]] : [];
          }),
        ),
        from: id,
      };
    },
    () => setDraft(null),
  );

  if (!proposal) return <LoadState error={error} isPending={isPending} />;
  const actions = (
    <>
      <Button type="submit" variant="contained" disabled={add.isPending}>
        Set up and review
      </Button>
      <LinkButton to="/servers/add?from=catalog">Choose another</LinkButton>
    </>
  );
  return (
    <Section
      title={entry ? titleOf(entry) : proposal.name}
      action={entry && <StatusChip {...bandOf(entry)} />}
    >
      <Form onSubmit={add.send} error={add.error ?? error} actions={actions}>
        <Typography color="textSecondary" sx={{ overflowWrap: 'anywhere' }}>
          {revealHidden(entry?.description ?? '')}
        </Typography>
        <Field
          select
          name="option"
          label="Run it as"
          value={String(proposal.option)}
          onChange={(index) => setDraft({ ...draft, option: Number(index), egress: undefined })}
        >
          {proposal.options.map(({ label, unsupported }, index) => (
            <MenuItem
              key={index}
              value={String(index)}
              disabled={unsupported !== null}
              sx={{ whiteSpace: 'normal' }}
            >
              {revealHidden([label, unsupported].filter(Boolean).join(': '))}
            </MenuItem>
          ))}
        </Field>
        <NameField value={name} onChange={(text) => setDraft({ ...draft, name: text })} />
        {proposal.inputs.map((input) => {
          const kept = input.secret ? 'secrets' : 'values';
          return (
            <InputField
              key={input.id}
              input={input}
              value={draft[kept]?.[input.id] ?? ''}
              onChange={(value) => setDraft({ ...draft, [kept]: { ...draft[kept], [input.id]: value } })}
            />
          );
        })}
        {proposal.entry.url === undefined && (
          <NamesField
            name="entry.egress"
            label="Hosts that it may reach"
            helperText="All others are blocked. Those filled in at first are the ones that its publisher asks for."
            value={draft.egress ?? proposal.entry.egress ?? []}
            onChange={(egress) => setDraft({ ...draft, egress })}
          />
        )}
        {proposal.notes.map((note) => (
          <Alert key={note} severity="info" role="note">
            {revealHidden(note)}
          </Alert>
        ))}
      </Form>
    </Section>
  );
}

export function FromCatalog(): ReactElement {
  const [id] = useSearchParam('entry');
  return id ? <Proposal key={id} id={id} /> : <Picker />;
}
