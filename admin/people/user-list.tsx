import { useState, type ReactElement } from 'react';
import { useNavigate } from 'react-admin';
import type { UserRecord } from '../../core/model/identity.js';
import { asProblemOf, request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { countOf } from '../components/count.js';
import { Field } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { RelativeTime } from '../components/relative-time.js';
import { RowLink } from '../components/row-link.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { AccessFields, NO_ACCESS } from './access-fields.js';
import { AddButton } from './buttons.js';
import { PeopleFrame } from './people-frame.js';
import { ROLES, STATES, userPath } from './wording.js';

function NewUserDialog({ onClose }: { onClose: () => void }): ReactElement {
  const [name, setName] = useState('');
  const [access, setAccess] = useState(NO_ACCESS);
  const navigate = useNavigate();
  const { send, isPending, error } = useSend(
    () => request<UserRecord>('POST', 'users', { name: name.trim(), ...access }).catch(asProblemOf('name')),
    (user) => navigate(userPath(user)),
  );
  return (
    <ConfirmDialog
      title="Add a user"
      verb="Add"
      onConfirm={send}
      onClose={onClose}
      isPending={isPending}
      error={error}
    >
      <Field
        autoFocus
        name="name"
        label="Name"
        helperText="It cannot be changed later, since the record uses it."
        value={name}
        onChange={setName}
      />
      <AccessFields value={access} onChange={setAccess} />
    </ConfirmDialog>
  );
}

function rowOf(user: UserRecord): ReactElement {
  const { id, name, state, effective, outside, lastSignInAt } = user;
  const chips = (
    <>
      {effective.roles.map((role) => (
        <StatusChip key={role} label={ROLES[role]} tone="info" />
      ))}
      {state !== 'active' && <StatusChip {...STATES[state]} />}
    </>
  );
  return (
    <Row key={id} title={<RowLink to={userPath(user)}>{revealHidden(name)}</RowLink>} chips={chips}>
      {effective.groups.length > 0 ? `In ${revealHidden(effective.groups.join(', '))}` : 'In no group'}
      {outside?.email && ` · ${revealHidden(outside.email)}`}
      {lastSignInAt && (
        <>
          {' '}
          · signed in <RelativeTime iso={lastSignInAt} />
        </>
      )}
    </Row>
  );
}

function searchedText({ name, effective, outside }: UserRecord): string {
  return [name, outside?.email, ...effective.groups, ...effective.roles].join(' ');
}

export function UserList(): ReactElement {
  const { data, error, isPending } = useRead<UserRecord[]>('users');
  const isAdmin = useIsAmong(ADMINS);
  const [isAdding, setAdding] = useState(false);
  // Someone who has signed in and can do nothing is waiting for an admin.
  const users = data?.toSorted((a, b) => Number(b.state === 'unmapped') - Number(a.state === 'unmapped'));
  return (
    <PeopleFrame>
      <LoadState error={error} isPending={isPending} />
      {users && (
        <Section
          title={countOf(users.length, 'user')}
          action={isAdmin && <AddButton onClick={() => setAdding(true)}>Add a user</AddButton>}
        >
          <Rows items={users} search={{ label: 'Find by name, group or role', textOf: searchedText }}>
            {rowOf}
          </Rows>
        </Section>
      )}
      {isAdding && <NewUserDialog onClose={() => setAdding(false)} />}
    </PeopleFrame>
  );
}
