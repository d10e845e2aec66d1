import { Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { SecretUse } from '../../core/model/targets.js';
import { hasStatus, request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { Field } from '../components/form.js';

/** Adds a secret, or replaces the value of the one that is given. */
export function SecretDialog({ secret, onClose }: { secret?: SecretUse; onClose: () => void }): ReactElement {
  const [name, setName] = useState(secret?.name ?? '');
  const [value, setValue] = useState('');
  const [isLong, setLong] = useState(false);
  const { send, isPending, error } = useSend(
    (overwrites: boolean) =>
      request('PUT', `secrets/${encodeURIComponent(name.trim())}`, {
        value,
        replaces: overwrites ? undefined : (secret?.updatedAt ?? null),
      }),
    onClose,
  );
  const overwrites = secret !== undefined && hasStatus(error, 409);
  return (
    <ConfirmDialog
      title={secret ? `Replace ${secret.name}` : 'Add a secret'}
      verb={overwrites ? 'Store mine instead' : 'Store'}
      onConfirm={() => send(overwrites)}
      onClose={onClose}
      isPending={isPending}
      error={error}
    >
      {!secret && (
        <Field
          code
          autoFocus
          name="name"
          label="Name"
          placeholder="tracker-token"
          value={name}
          onChange={setName}
        />
      )}
      <Field
        code
        autoFocus={secret !== undefined || isLong}
        name="value"
        label="Value"
        autoComplete="new-password"
        {...(isLong ? { multiline: true, minRows: 4, maxRows: 12 } : { type: 'password' })}
        helperText="Nobody can read it back, you included."
        value={value}
        onChange={setValue}
        onPaste={(event) => {
          // A password field would join the lines of a private key without a word.
          const pasted = event.clipboardData.getData('text');
          if (isLong || !pasted.trim().includes('\n')) return;
          event.preventDefault();
          setLong(true);
          setValue(pasted);
        }}
      />
      {!isLong && (
        <Button size="small" onClick={() => setLong(true)} sx={{ alignSelf: 'flex-start', mt: -1.5 }}>
          Show it, or enter several lines
        </Button>
      )}
      {secret && secret.usedBy.length > 0 && (
        <Typography color="textSecondary">This restarts {secret.usedBy.join(', ')}.</Typography>
      )}
    </ConfirmDialog>
  );
}
