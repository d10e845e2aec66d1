import { Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { IssuedToken } from '../../core/model/api.js';
import type { TokenRecord } from '../../core/model/identity.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { AddButton, DangerButton } from './buttons.js';
import { CredentialDates } from './credential-dates.js';
import { ShownOnce } from './shown-once.js';
import { TokenDialog } from './token-dialog.js';
import { useCredentials, type Whose } from './use-credentials.js';

const nameOf = ({ name, id }: TokenRecord): string => name ?? `Token ${id.slice(0, 8)}`;

export function TokensSection({ whose }: { whose: Whose }): ReactElement {
  const { data, error, isPending, mayChange, revoke } = useCredentials<TokenRecord>('tokens', whose);
  const [isCreating, setCreating] = useState(false);
  const [issued, setIssued] = useState<IssuedToken>();

  function rowOf(token: TokenRecord): ReactElement {
    const { id, kind, user, servers } = token;
    const actions = mayChange && (
      <DangerButton verb="Revoke" what={nameOf(token)} act={() => revoke(id)}>
        Whatever uses it is cut off at once.
      </DangerButton>
    );
    return (
      <Row
        key={id}
        title={revealHidden(whose === 'everyone' ? `${user} · ${nameOf(token)}` : nameOf(token))}
        chips={
          kind === 'api' ? (
            <StatusChip label="Admin API" tone="info" />
          ) : (
            <StatusChip label="MCP" tone="neutral" />
          )
        }
        actions={actions}
      >
        {servers && `Reaches only ${servers.join(', ')}`}
        <CredentialDates {...token} />
      </Row>
    );
  }

  const empty = (
    <Typography color="textSecondary">None yet. A client that cannot sign in by itself needs one.</Typography>
  );
  return (
    <Section
      title={whose === 'own' ? 'Your tokens' : 'Tokens'}
      action={mayChange && <AddButton onClick={() => setCreating(true)}>Create a token</AddButton>}
    >
      {issued && data?.some(({ id }) => id === issued.id) && (
        <ShownOnce text={issued.token} what="the token">
          Copy it now. It is never shown again.
        </ShownOnce>
      )}
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Rows
          items={data.toSorted((a, b) => b.createdAt.localeCompare(a.createdAt))}
          empty={empty}
          search={{ label: 'Find a token', textOf: (token) => `${token.user} ${nameOf(token)} ${token.id}` }}
        >
          {rowOf}
        </Rows>
      )}
      {isCreating && <TokenDialog whose={whose} onIssued={setIssued} onClose={() => setCreating(false)} />}
    </Section>
  );
}
