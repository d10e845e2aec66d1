import type { ReactElement } from 'react';
import type { Role } from '../../core/model/api.js';
import type { UserRecord } from '../../core/model/identity.js';
import { useRead } from '../api/use-read.js';
import { countOf } from '../components/count.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { Members } from './members.js';
import { PeopleFrame } from './people-frame.js';
import { ROLES } from './wording.js';

const POWERS: Record<Role, string> = {
  admin: 'Changes servers, policy, people, secrets and targets, and does all that the other roles do.',
  auditor: 'Reads all but secrets, and searches, exports and verifies the record. Changes nothing.',
  approver: 'Grants or refuses other people’s waiting calls, unless the rule names groups of its own.',
};

export function RolesPage(): ReactElement {
  const { data: users, error, isPending } = useRead<UserRecord[]>('users');
  function rowOf(role: Role | 'user'): ReactElement {
    if (role === 'user') {
      return (
        <Row key={role} title="Everyone">
          Calls what the policy allows, confirms their own calls, and sees only their own tokens, calls and
          connections.
        </Row>
      );
    }
    const holders =
      users?.filter(({ effective, state }) => state === 'active' && effective.roles.includes(role)) ?? [];
    return (
      <Row
        key={role}
        title={ROLES[role]}
        chips={<StatusChip label={countOf(holders.length, 'user')} tone="neutral" />}
      >
        {POWERS[role]}
        <Members users={holders} />
      </Row>
    );
  }
  return (
    <PeopleFrame>
      <LoadState error={error} isPending={isPending} />
      {users && (
        <Section title="Who may do what">
          <Rows items={[...(Object.keys(ROLES) as Role[]), 'user' as const]}>{rowOf}</Rows>
        </Section>
      )}
    </PeopleFrame>
  );
}
