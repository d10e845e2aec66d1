import { useState, type ReactElement } from 'react';
import type { UserRecord } from '../../core/model/identity.js';
import { refusedFields, request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { SelectField } from '../components/choice-fields.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { Field } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';

interface Props {
  /** Empty for a new group, which begins with its first member. */
  readonly group: string;
  readonly users: readonly UserRecord[];
  readonly onClose: () => void;
}

export function MemberDialog({ group, users, onClose }: Props): ReactElement {
  const [name, setName] = useState(group);
  const [userId, setUserId] = useState('');
  const { send, isPending, error } = useSend(async () => {
    if (userId === '') throw refusedFields([{ path: 'user', message: 'choose a user' }]);
    // Read afresh, since this adds to whatever another admin has set meanwhile.
    const { revision, groups } = await request<UserRecord>('GET', `users/${userId}`);
    await request('PUT', `users/${userId}`, { revision, groups: [...new Set([...groups, name.trim()])] });
  }, onClose);
  const candidates = users.filter(({ groups }) => !groups.includes(group));
  return (
    <ConfirmDialog
      title={group ? `Add to ${revealHidden(group)}` : 'Add a group'}
      verb="Add"
      onConfirm={send}
      onClose={onClose}
      isPending={isPending}
      error={error}
    >
      {!group && <Field autoFocus name="groups" label="Name" value={name} onChange={setName} />}
      <SelectField
        name="user"
        label={group ? 'User' : 'Its first member'}
        choices={Object.fromEntries(candidates.map((user) => [user.id, revealHidden(user.name)]))}
        value={userId}
        onChange={setUserId}
      />
    </ConfirmDialog>
  );
}
