import { Autocomplete, Button, TextField, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { Explanation } from '../../core/model/policy.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { CheckField } from '../components/check-field.js';
import { Field, Form, useProblem } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Columns, Section } from '../components/section.js';
import { useDraft } from '../components/use-draft.js';
import { useNames, useToolNames } from '../people/use-names.js';
import { ExplanationView } from './explanation.js';
import { PolicyFrame } from './policy-frame.js';
import { usePolicyDraft } from './use-policy.js';

const BLANK = { actor: '', server: '', tool: '' };

interface NameProps {
  readonly name: string;
  readonly label: string;
  readonly suggestions: readonly string[];
  readonly value: string;
  readonly onChange: (value: string) => void;
}

function NameField({ name, label, suggestions, value, onChange }: NameProps): ReactElement {
  const problem = useProblem(name);
  return (
    <Autocomplete
      freeSolo
      disableClearable
      options={suggestions}
      renderOption={({ key, ...props }, option) => (
        <li key={key} {...props}>
          {revealHidden(option)}
        </li>
      )}
      inputValue={value}
      onInputChange={(event, text) => event && onChange(text)}
      renderInput={(params) => (
        <TextField {...params} label={label} error={problem !== undefined} helperText={problem} />
      )}
    />
  );
}

export function ExplainPage(): ReactElement {
  const [kept, setCall] = useDraft<typeof BLANK>('policy-trial');
  const call = kept ?? BLANK;
  const [argumentsText, setArguments] = useState('{}');
  const [draft] = usePolicyDraft();
  const [usesDraft, setUsesDraft] = useState(true);
  const servers = useNames('servers');
  const fields = [
    { key: 'actor', label: 'User', suggestions: useNames('users') },
    { key: 'server', label: 'Server', suggestions: servers },
    { key: 'tool', label: 'Tool', suggestions: useToolNames(servers.find((name) => name === call.server)) },
  ] as const;
  const { send, data, error, isPending } = useSend(() =>
    request<Explanation>('POST', 'policy/explain', {
      call: { ...call, argumentsText: argumentsText.trim() || '{}' },
      draft: draft && usesDraft ? { text: draft.text } : undefined,
    }),
  );
  return (
    <PolicyFrame>
      <Columns>
        <Section title="A call">
          <Form
            onSubmit={send}
            error={error}
            actions={
              <Button type="submit" variant="contained" disabled={isPending}>
                Explain
              </Button>
            }
          >
            {fields.map(({ key, ...field }) => (
              <NameField
                key={key}
                {...field}
                name={`call.${key}`}
                value={call[key]}
                onChange={(value) => setCall({ ...call, [key]: value })}
              />
            ))}
            <Field
              code
              multiline
              minRows={3}
              name="call.argumentsText"
              label="Arguments, as JSON"
              value={argumentsText}
              onChange={setArguments}
            />
            {draft && (
              <CheckField label="Judge it by my unsaved draft" value={usesDraft} onChange={setUsesDraft} />
            )}
          </Form>
        </Section>
        <Section title="How it would be decided">
          {data ? (
            <ExplanationView explanation={data} />
          ) : (
            <Typography color="textSecondary">
              Describe a call to see what each rule makes of it. Nothing is sent to the server. A call that
              was really made is explained on its own page, under Audit.
            </Typography>
          )}
        </Section>
      </Columns>
    </PolicyFrame>
  );
}
