import type { ReactElement } from 'react';
import type { Webhook } from '../../core/model/notifications.js';
import { CheckboxesField, SelectField } from '../components/choice-fields.js';
import { Field } from '../components/form.js';
import { CredentialField } from './credential-field.js';
import type { SettingsProps } from './target-dialog.js';
import { TOPICS, WEBHOOK_FORMATS } from './wording.js';

export function WebhookFields({ value, onChange }: SettingsProps<Webhook>): ReactElement {
  const set = (change: Partial<Webhook>): void => onChange({ ...value, ...change });
  const isSlack = value.format === 'slack';
  return (
    <>
      <SelectField
        name="settings.format"
        label="Kind"
        choices={WEBHOOK_FORMATS}
        value={value.format}
        onChange={(format) => set({ format })}
      />
      <Field
        code
        name="settings.url"
        label="URL"
        helperText={
          isSlack && 'That of an incoming webhook. It is a credential, so only its host is shown again.'
        }
        value={value.url}
        onChange={(url) => set({ url: url.trim() })}
      />
      {!isSlack && (
        <CredentialField
          name="settings.secret"
          label="Signing key"
          helperText="Each message is signed as Standard Webhooks describes. A value, or ${secret:NAME}."
          value={value.secret ?? ''}
          onChange={(secret) => set({ secret: secret || undefined })}
        />
      )}
      <CheckboxesField
        name="settings.topics"
        label="Tell it about"
        choices={TOPICS}
        value={value.topics}
        onChange={(topics) => set({ topics: [...topics] })}
      />
    </>
  );
}
