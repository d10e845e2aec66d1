import type { ReactElement } from 'react';
import type { GroupSummary, UserRecord } from '../../core/model/identity.js';
import { useRead } from '../api/use-read.js';
import { countOf } from '../components/count.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { MappingsSection } from './mappings-section.js';
import { Members } from './members.js';
import { PeopleFrame } from './people-frame.js';

export function GroupsPage(): ReactElement {
  const { data: groups, error, isPending } = useRead<GroupSummary[]>('groups');
  const { data: users = [] } = useRead<UserRecord[]>('users');
  const empty = (
    <EmptyState title="No groups yet">
      A group begins with its first member. Open a user and type its name, and rules can then match on it.
    </EmptyState>
  );
  return (
    <PeopleFrame>
      <LoadState error={error} isPending={isPending} />
      {groups && (
        <Section title="Groups">
          <Rows items={groups} empty={empty} search={{ label: 'Find a group', textOf: ({ name }) => name }}>
            {({ name, members }) => (
              <Row
                key={name}
                title={revealHidden(name)}
                chips={<StatusChip label={countOf(members.length, 'member')} tone="neutral" />}
              >
                <Members users={users.filter(({ effective }) => effective.groups.includes(name))} />
              </Row>
            )}
          </Rows>
        </Section>
      )}
      <MappingsSection />
    </PeopleFrame>
  );
}
