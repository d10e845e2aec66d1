import RemoveIcon from '@mui/icons-material/Close';
import { Button, IconButton, Stack } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { SinkSettings } from '../../core/model/audit.js';
import { CheckField } from '../components/check-field.js';
import { SelectField } from '../components/choice-fields.js';
import { Field } from '../components/form.js';
import { CredentialField } from './credential-field.js';
import type { SettingsProps } from './target-dialog.js';
import { SINK_TYPES } from './wording.js';

const FORMATS = { json: 'Gatehouse’s own JSON', ocsf: 'OCSF' };

const EXAMPLES: Record<SinkSettings['type'], string> = {
  webhook: 'https://logs.example.com/gatehouse',
  splunk: 'https://splunk.example.com:8088/services/collector/event',
  otlp: 'https://otel.example.com:4318/v1/logs',
  syslog: 'tls://siem.example.com:6514',
};

interface Header {
  readonly id: number;
  readonly name: string;
  readonly text: string;
}

function HeaderFields({
  value,
  onChange,
  hint,
}: SettingsProps<Record<string, string>> & { hint: string }): ReactElement {
  const [headers, setHeaders] = useState<Header[]>(() => {
    const given = Object.entries(value).map(([name, text], id) => ({ id, name, text }));
    return given.length > 0 ? given : [{ id: 0, name: 'Authorization', text: '' }];
  });
  function update(next: Header[]): void {
    setHeaders(next);
    onChange(
      Object.fromEntries(next.filter(({ text }) => text !== '').map(({ name, text }) => [name, text])),
    );
  }
  return (
    <>
      {headers.map((header, index) => (
        <Stack key={header.id} direction="row" sx={{ alignItems: 'flex-start', gap: 1 }}>
          <Stack direction={{ sm: 'row' }} sx={{ flex: 1, minWidth: 0, gap: { xs: 2, sm: 1 } }}>
            <Field
              code
              name={`header-${header.id}`}
              label="Header"
              value={header.name}
              onChange={(name) => update(headers.with(index, { ...header, name: name.trim() }))}
              sx={{ flex: 'none', width: { sm: 168 } }}
            />
            <CredentialField
              name={`settings.headers.${header.name}`}
              label="Value"
              helperText={index === 0 ? hint : undefined}
              value={header.text}
              onChange={(text) => update(headers.with(index, { ...header, text }))}
            />
          </Stack>
          <IconButton
            aria-label={`Remove the header ${header.name}`}
            onClick={() => update(headers.toSpliced(index, 1))}
          >
            <RemoveIcon fontSize="small" />
          </IconButton>
        </Stack>
      ))}
      <Button
        size="small"
        onClick={() => update([...headers, { id: (headers.at(-1)?.id ?? 0) + 1, name: '', text: '' }])}
        sx={{ alignSelf: 'flex-start', mt: -1.5 }}
      >
        Add a header
      </Button>
    </>
  );
}

export function SinkFields({ value, onChange }: SettingsProps<SinkSettings>): ReactElement {
  const { url, format, payloads } = value;
  function setType(type: SinkSettings['type']): void {
    const headers = 'headers' in value ? value.headers : {};
    onChange(type === 'syslog' ? { type, url, format, payloads } : { type, url, headers, format, payloads });
  }
  return (
    <>
      <SelectField
        name="settings.type"
        label="Kind"
        choices={SINK_TYPES}
        value={value.type}
        onChange={setType}
      />
      <Field
        code
        name="settings.url"
        label="URL"
        helperText={`Such as ${EXAMPLES[value.type]}`}
        value={url}
        onChange={(typed) => onChange({ ...value, url: typed.trim() })}
      />
      {value.type === 'syslog' ? (
        <Field
          code
          multiline
          maxRows={6}
          name="settings.ca"
          label="Certificate authority (optional)"
          helperText="In PEM, to trust in place of the usual ones."
          value={value.ca ?? ''}
          onChange={(ca) => onChange({ ...value, ca: ca || undefined })}
        />
      ) : (
        <HeaderFields
          hint={`Such as ${value.type === 'splunk' ? 'Splunk' : 'Bearer'} TOKEN, or \${secret:NAME} for the token.`}
          value={value.headers}
          onChange={(headers) => onChange({ ...value, headers })}
        />
      )}
      <SelectField
        name="settings.format"
        label="Format of events"
        choices={FORMATS}
        value={format}
        onChange={(chosen) => onChange({ ...value, format: chosen })}
      />
      <CheckField
        label="Also send the arguments and results of calls"
        value={payloads}
        onChange={(isOn) => onChange({ ...value, payloads: isOn })}
      />
    </>
  );
}
