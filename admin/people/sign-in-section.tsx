import { Button } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { UserRecord } from '../../core/model/identity.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { Actions } from '../components/actions.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { Fact, Facts } from '../components/facts.js';
import { Field } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';
import { Time } from '../components/time.js';
import { DangerButton } from './buttons.js';
import { ShownOnce } from './shown-once.js';

function setPassword({ id }: UserRecord, password: string | null): Promise<unknown> {
  return request('PUT', `users/${id}/password`, { password });
}

function PasswordDialog({ user, onClose }: { user: UserRecord; onClose: () => void }): ReactElement {
  const [password, type] = useState('');
  const { send, isPending, error } = useSend(() => setPassword(user, password), onClose);
  return (
    <ConfirmDialog
      title={`Set a password for ${revealHidden(user.name)}`}
      verb="Set"
      onConfirm={send}
      onClose={onClose}
      isPending={isPending}
      error={error}
    >
      <Field
        autoFocus
        type="password"
        autoComplete="new-password"
        name="password"
        label="Password"
        helperText="At least 12 characters. It lifts a lock-out, and signs the user out elsewhere."
        value={password}
        onChange={type}
      />
    </ConfirmDialog>
  );
}

function LocalActions({ user }: { user: UserRecord }): ReactElement {
  const link = useSend(() => request<{ link: string }>('POST', 'sign-in-links', { user: user.name }));
  const [isTyping, setTyping] = useState(false);
  return (
    <>
      {link.data && (
        <ShownOnce text={link.data.link} what="the link">
          Whoever opens this link is signed in as {revealHidden(user.name)}. It works once, and not for long.
        </ShownOnce>
      )}
      <Actions error={link.error}>
        <Button variant="outlined" disabled={link.isPending} onClick={() => link.send()}>
          Make a sign-in link
        </Button>
        <Button variant="outlined" onClick={() => setTyping(true)}>
          Set a password
        </Button>
        {user.hasPassword && (
          <DangerButton verb="Remove" what="the password" act={() => setPassword(user, null)}>
            The user can then sign in only with a link.
          </DangerButton>
        )}
      </Actions>
      {isTyping && <PasswordDialog user={user} onClose={() => setTyping(false)} />}
    </>
  );
}

export function SignInSection({ user, mayEdit }: { user: UserRecord; mayEdit: boolean }): ReactElement {
  const { outside, hasPassword, lastSignInAt, createdAt } = user;
  return (
    <Section title="Sign-in">
      <Facts>
        <Fact label="Signs in with">
          {outside ? (
            <Literal>{outside.issuer}</Literal>
          ) : hasPassword ? (
            'A password, or a link'
          ) : (
            'A link. No password is set.'
          )}
        </Fact>
        <Fact label="Known there as">{outside && <Literal>{outside.email ?? outside.subject}</Literal>}</Fact>
        <Fact label="Groups there">
          {outside && (revealHidden(outside.claimedGroups.join(', ')) || 'None')}
        </Fact>
        <Fact label="Last sign-in">{lastSignInAt ? <RelativeTime iso={lastSignInAt} /> : 'Never'}</Fact>
        <Fact label="Added">
          <Time iso={createdAt} show="day" />
        </Fact>
      </Facts>
      {mayEdit && !outside && <LocalActions user={user} />}
    </Section>
  );
}
