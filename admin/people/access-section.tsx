import { Alert, Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { useRefresh } from 'react-admin';
import type { UserRecord, UserSettings } from '../../core/model/identity.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { CheckField } from '../components/check-field.js';
import { Fact, Facts } from '../components/facts.js';
import { Form } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Section } from '../components/section.js';
import { useDraft } from '../components/use-draft.js';
import { AccessFields } from './access-fields.js';

type Edit = UserSettings & Pick<UserRecord, 'revision'>;

const listOf = (names: readonly string[]): string => revealHidden(names.join(', ')) || 'none';

function AccessForm({ user }: { user: UserRecord }): ReactElement {
  const [draft, setDraft] = useDraft<Edit>(`user.${user.id}`);
  const { groups, roles, disabled, revision } = user;
  const values = draft ?? { groups, roles, disabled, revision };
  const [isSaved, setSaved] = useState(false);
  const isOvertaken = values.revision < revision;
  const refresh = useRefresh();
  const { send, isPending, error, reset } = useSend(
    // The other admin's change is on screen by then, so saving replaces it knowingly.
    () => request('PUT', `users/${user.id}`, { ...values, revision }),
    () => {
      setDraft(null);
      setSaved(true);
    },
  );
  const actions = (
    <>
      <Button type="submit" variant="contained" disabled={draft === null || isPending}>
        {isOvertaken ? 'Save mine instead' : 'Save'}
      </Button>
      {draft && (
        <Button
          onClick={() => {
            setDraft(null);
            reset();
          }}
        >
          Undo my changes
        </Button>
      )}
    </>
  );
  return (
    <Form
      onSubmit={send}
      error={error}
      onConflict={
        isOvertaken
          ? undefined
          : () => {
              refresh();
              reset();
            }
      }
      actions={actions}
    >
      <AccessFields value={values} onChange={(access) => setDraft({ ...values, ...access })} />
      {!user.builtIn && (
        <CheckField
          label="Disabled: cannot sign in, and no token of theirs works"
          value={values.disabled}
          onChange={(isOn) => setDraft({ ...values, disabled: isOn })}
        />
      )}
      {isOvertaken && (
        <Alert severity="warning">
          Someone has changed this user since you started. Groups are now: {listOf(groups)}. Roles:{' '}
          {listOf(roles)}.{disabled && ' The user is disabled.'}
        </Alert>
      )}
      {isSaved && draft === null && <Alert severity="success">Saved. It applies at once.</Alert>}
    </Form>
  );
}

export function AccessSection({ user, mayEdit }: { user: UserRecord; mayEdit: boolean }): ReactElement {
  const { effective, groups, roles, state } = user;
  const mapped = [
    ...effective.groups.filter((group) => !groups.includes(group)),
    ...effective.roles.filter((role) => !roles.includes(role)),
  ];
  return (
    <Section title="Access">
      {state === 'unmapped' && (
        <Alert severity="warning">
          This person has signed in from outside, and can do nothing until they are in a group.
        </Alert>
      )}
      {mapped.length > 0 && (
        <Typography color="textSecondary">Group mappings add: {listOf(mapped)}.</Typography>
      )}
      {mayEdit ? (
        <AccessForm user={user} />
      ) : (
        <Facts>
          <Fact label="Groups">{listOf(groups)}</Fact>
          <Fact label="Roles">{listOf(roles)}</Fact>
        </Facts>
      )}
    </Section>
  );
}
