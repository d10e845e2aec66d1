import type { ReactElement } from 'react';
import type { UserSettings } from '../../core/model/identity.js';
import { CheckboxesField, NamesField } from '../components/choice-fields.js';
import { useNames } from './use-names.js';
import { ROLES } from './wording.js';

export type Access = Pick<UserSettings, 'groups' | 'roles'>;

export const NO_ACCESS: Access = { groups: [], roles: [] };

export function AccessFields({
  value: { groups, roles },
  onChange,
}: {
  value: Access;
  onChange: (access: Access) => void;
}): ReactElement {
  return (
    <>
      <NamesField
        name="groups"
        label="Groups"
        helperText="Pick one, or type a new name."
        suggestions={useNames('groups')}
        value={groups}
        onChange={(next) => onChange({ groups: next, roles })}
      />
      <CheckboxesField
        name="roles"
        label="Roles"
        choices={ROLES}
        value={roles}
        onChange={(next) => onChange({ groups, roles: next })}
      />
    </>
  );
}
