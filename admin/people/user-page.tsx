import { Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { useParams } from 'react-admin';
import type { Erased } from '../../core/model/audit.js';
import type { UserRecord } from '../../core/model/identity.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { callsPath, eventsPath } from '../calls/paths.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { Columns, Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { AccessSection } from './access-section.js';
import { DangerButton } from './buttons.js';
import { ClientsSection } from './clients-section.js';
import { SignInSection } from './sign-in-section.js';
import { TokensSection } from './tokens-section.js';
import { STATES } from './wording.js';

function ErasureSection({ user }: { user: string }): ReactElement {
  const [erased, setErased] = useState<Erased>();
  const erase = (
    <DangerButton
      verb="Erase"
      what={`the arguments and results of ${user}`}
      act={() => request<Erased>('POST', 'audit/erase', { user }).then(setErased)}
    >
      They cannot be brought back. The calls stay on record, and the log still verifies.
    </DangerButton>
  );
  return (
    <Section title="Personal data" action={erase}>
      <Typography role="status" color={erased ? 'textPrimary' : 'textSecondary'}>
        {erased
          ? `${countOf(erased.payloads, 'payload')} erased.`
          : 'The arguments and results of this user’s calls can be erased from the record.'}
      </Typography>
    </Section>
  );
}

export function UserPage(): ReactElement {
  const { id = '' } = useParams();
  const { data: user, error, isPending } = useRead<UserRecord>(`users/${encodeURIComponent(id)}`);
  const isAdmin = useIsAmong(ADMINS);
  const action = user && (
    <>
      {user.state !== 'active' && <StatusChip {...STATES[user.state]} />}
      <LinkButton to={callsPath({ actor: user.name })}>Their calls</LinkButton>
      <LinkButton to={eventsPath({ actor: user.name })}>What else they did</LinkButton>
    </>
  );
  return (
    <Page
      title={user ? revealHidden(user.name) : 'User'}
      parent={{ label: 'People', to: '/people' }}
      summary={user?.builtIn && 'Commands on the gateway’s own machine act as this user.'}
      action={action}
    >
      <LoadState error={error} isPending={isPending} />
      {user && (
        <Stack key={user.id} sx={{ gap: 2.5 }}>
          <Columns>
            <AccessSection user={user} mayEdit={isAdmin} />
            <SignInSection user={user} mayEdit={isAdmin} />
          </Columns>
          <TokensSection whose={{ user: user.name }} />
          <ClientsSection whose={{ user: user.name }} />
          {isAdmin && <ErasureSection user={user.name} />}
        </Stack>
      )}
    </Page>
  );
}
