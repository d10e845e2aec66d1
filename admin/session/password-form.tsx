import { Button } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { Field, Form } from '../components/form.js';
import { takeDestination } from './destination.js';

/** A fresh load, so that nothing which was read outlives a change of user. */
function enter(): void {
  window.history.replaceState(null, '', `#${takeDestination()}`);
  window.location.reload();
}

export function PasswordForm({ isMain }: { isMain: boolean }): ReactElement {
  const [user, setUser] = useState('');
  const [password, setPassword] = useState('');
  const { send, error, isPending } = useSend(
    () => request('POST', 'session/password', { user, password }),
    enter,
  );
  const submit = (
    <Button type="submit" variant={isMain ? 'contained' : 'outlined'} fullWidth disabled={isPending}>
      Sign in
    </Button>
  );
  return (
    <Form onSubmit={send} error={error} actions={submit}>
      <Field
        name="user"
        label="User name"
        value={user}
        onChange={setUser}
        autoComplete="username"
        slotProps={{ htmlInput: { autoCapitalize: 'none', spellCheck: false } }}
      />
      <Field
        name="password"
        label="Password"
        type="password"
        value={password}
        onChange={setPassword}
        autoComplete="current-password"
      />
    </Form>
  );
}
