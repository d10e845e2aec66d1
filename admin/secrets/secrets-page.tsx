import { Button } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { SecretUse } from '../../core/model/targets.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { CopyButton } from '../components/copy-button.js';
import { EmptyState } from '../components/empty-state.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Page } from '../components/page.js';
import { RelativeTime } from '../components/relative-time.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { AddButton, DangerButton } from '../people/buttons.js';
import { SecretDialog } from './secret-dialog.js';

function usersOf({ usedBy, usedByTargets }: SecretUse): string {
  return new Intl.ListFormat('en').format([
    ...usedBy.map((name) => `the server ${name}`),
    ...usedByTargets.map((name) => `the target ${name}`),
  ]);
}

export function SecretsPage(): ReactElement {
  const { data, error, isPending } = useRead<SecretUse[]>('secrets');
  const [open, setOpen] = useState<SecretUse | 'new' | null>(null);

  function rowOf(secret: SecretUse): ReactElement {
    const { name, updatedAt } = secret;
    const users = usersOf(secret);
    const actions = (
      <>
        <Button size="small" aria-label={`Replace ${name}`} onClick={() => setOpen(secret)}>
          Replace
        </Button>
        <DangerButton verb="Remove" what={name} act={() => request('DELETE', `secrets/${name}`)}>
          {users
            ? `It is used by ${users}, which will fail without it.`
            : 'No server or target uses it, though the config file may name it elsewhere.'}{' '}
          Its value cannot be brought back.
        </DangerButton>
      </>
    );
    return (
      <Row
        key={name}
        title={<Literal>{name}</Literal>}
        chips={<CopyButton text={`\${secret:${name}}`} what={`the reference to ${name}`} />}
        actions={actions}
      >
        Set <RelativeTime iso={updatedAt} /> · {users ? `used by ${users}` : 'no server or target uses it'}
      </Row>
    );
  }

  const empty = (
    <EmptyState title="No secrets yet">
      Store an API key here, and write <Literal>{'${secret:NAME}'}</Literal> where a server or a target needs
      it.
    </EmptyState>
  );
  return (
    <Page
      title="Secrets"
      summary="Values go in and never come out. Only the server or target that names one is given it."
    >
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Section
          title="Stored secrets"
          action={<AddButton onClick={() => setOpen('new')}>Add a secret</AddButton>}
        >
          <Rows
            items={data}
            empty={empty}
            search={{ label: 'Find a secret', textOf: (secret) => `${secret.name} ${usersOf(secret)}` }}
          >
            {rowOf}
          </Rows>
        </Section>
      )}
      {open && <SecretDialog secret={open === 'new' ? undefined : open} onClose={() => setOpen(null)} />}
    </Page>
  );
}
