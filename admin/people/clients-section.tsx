import type { ReactElement } from 'react';
import type { GrantRecord } from '../../core/model/identity.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { DangerButton } from './buttons.js';
import { CredentialDates } from './credential-dates.js';
import { useCredentials, type Whose } from './use-credentials.js';

/** The clients that were let in on the consent page. Absent while there are none. */
export function ClientsSection({ whose }: { whose: Whose }): ReactElement {
  const { data = [], error, mayChange, revoke } = useCredentials<GrantRecord>('grants', whose);
  if (data.length === 0) return <LoadState error={error} />;
  return (
    <Section title="Clients that signed in">
      <Rows
        items={data}
        search={{ label: 'Find a client', textOf: ({ user, client }) => `${user} ${client}` }}
      >
        {(grant) => (
          <Row
            key={grant.id}
            title={
              <>
                {whose === 'everyone' && `${revealHidden(grant.user)} · `}
                <Literal>{grant.client}</Literal>
              </>
            }
            actions={
              mayChange && (
                <DangerButton verb="Revoke" what={grant.client} act={() => revoke(grant.id)}>
                  It is cut off at once, and must ask again to come back.
                </DangerButton>
              )
            }
          >
            It gave itself that name, and may use <Literal>{grant.endpoint}</Literal>
            <CredentialDates {...grant} />
          </Row>
        )}
      </Rows>
    </Section>
  );
}
