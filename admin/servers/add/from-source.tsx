import { Button } from '@mui/material';
import type { ReactElement } from 'react';
import type { SourceKind } from '../../../core/model/server.js';
import { Form } from '../../components/form.js';
import { Section } from '../../components/section.js';
import { Segments } from '../../components/segments.js';
import { useDraft } from '../../components/use-draft.js';
import { EntryFields, SourceField } from '../entry-fields.js';
import { formOf, submissionOf, suggestedName, withoutSecrets, type EntryForm } from '../entry-form.js';
import { secretNamer } from '../secrets.js';
import { NameField } from './name-field.js';
import { useAdd } from './use-add.js';

const REGISTRIES = { npm: { label: 'npm' }, pypi: { label: 'PyPI' }, image: { label: 'Container image' } };

/** The name follows the source until someone types one. */
type Draft = EntryForm & { readonly name?: string };

function FromSource({ kind, title }: { kind: SourceKind; title: string }): ReactElement {
  const [draft, setDraft] = useDraft<Draft>(`add.${kind}`, withoutSecrets);
  const form: Draft = draft ?? formOf({ [kind]: '' });
  const name = form.name ?? suggestedName(form);
  const onChange = (changes: Partial<Draft>): void => setDraft({ ...form, ...changes });
  const { send, isPending, error } = useAdd(
    async () => ({ name: name.trim(), ...submissionOf(form, await secretNamer(name.trim())) }),
    () => setDraft(null),
  );
  const actions = (
    <Button type="submit" variant="contained" disabled={isPending}>
      Set up and review
    </Button>
  );
  return (
    <Section title={title}>
      <Form onSubmit={send} error={error} actions={actions}>
        {kind !== 'url' && (
          <Segments
            label="Kind of package"
            choices={REGISTRIES}
            value={form.kind as keyof typeof REGISTRIES}
            onChange={(chosen) => onChange({ kind: chosen })}
          />
        )}
        <SourceField form={form} onChange={onChange} />
        <NameField value={name} onChange={(text) => onChange({ name: text })} />
        <EntryFields form={form} onChange={onChange} />
      </Form>
    </Section>
  );
}

export function FromPackage(): ReactElement {
  return <FromSource kind="npm" title="A package, which runs here in a sandbox" />;
}

export function FromUrl(): ReactElement {
  return <FromSource kind="url" title="A server that runs elsewhere" />;
}
