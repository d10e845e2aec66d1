import { Button } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { GroupSummary, UserRecord } from '../../core/model/identity.js';
import { useRead } from '../api/use-read.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { countOf } from '../components/count.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { AddButton } from './buttons.js';
import { MappingsSection } from './mappings-section.js';
import { MemberDialog } from './member-dialog.js';
import { Members } from './members.js';
import { PeopleFrame } from './people-frame.js';

export function GroupsPage(): ReactElement {
  const { data: groups, error, isPending } = useRead<GroupSummary[]>('groups');
  const { data: users = [] } = useRead<UserRecord[]>('users');
  const isAdmin = useIsAmong(ADMINS);
  const [growing, setGrowing] = useState<string | null>(null);
  const empty = (
    <EmptyState title="No groups yet">
      Put people in groups, and a rule can then apply to all of them, or have one of them approve a call.
    </EmptyState>
  );
  return (
    <PeopleFrame>
      <LoadState error={error} isPending={isPending} />
      {groups && (
        <Section
          title="Groups"
          action={isAdmin && <AddButton onClick={() => setGrowing('')}>Add a group</AddButton>}
        >
          <Rows items={groups} empty={empty} search={{ label: 'Find a group', textOf: ({ name }) => name }}>
            {({ name, members }) => (
              <Row
                key={name}
                title={revealHidden(name)}
                actions={
                  isAdmin && (
                    <Button size="small" onClick={() => setGrowing(name)}>
                      Add a member
                    </Button>
                  )
                }
                chips={<StatusChip label={countOf(members.length, 'member')} tone="neutral" />}
              >
                <Members users={users.filter(({ effective }) => effective.groups.includes(name))} />
              </Row>
            )}
          </Rows>
        </Section>
      )}
      <MappingsSection />
      {growing !== null && <MemberDialog group={growing} users={users} onClose={() => setGrowing(null)} />}
    </PeopleFrame>
  );
}
