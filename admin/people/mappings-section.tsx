import { Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { GroupMapping, ProviderSummary } from '../../core/model/identity.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { SelectField } from '../components/choice-fields.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { Field } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { AccessFields, NO_ACCESS } from './access-fields.js';
import { AddButton, DangerButton } from './buttons.js';

/** `providers` are labels by name. */
function MappingDialog({
  providers,
  onClose,
}: {
  providers: Record<string, string>;
  onClose: () => void;
}): ReactElement {
  const [provider, setProvider] = useState(Object.keys(providers)[0] ?? '');
  const [claim, setClaim] = useState('');
  const [access, setAccess] = useState(NO_ACCESS);
  const { send, isPending, error } = useSend(
    () => request('POST', 'group-mappings', { provider, claim: claim.trim(), ...access }),
    onClose,
  );
  return (
    <ConfirmDialog
      title="Map a group"
      verb="Add"
      onConfirm={send}
      onClose={onClose}
      isPending={isPending}
      error={error}
    >
      <SelectField
        name="provider"
        label="Identity provider"
        choices={providers}
        value={provider}
        onChange={setProvider}
      />
      <Field
        code
        autoFocus
        name="claim"
        label="Its name or ID for the group"
        value={claim}
        onChange={setClaim}
      />
      <Typography variant="h3">Its members get</Typography>
      <AccessFields value={access} onChange={setAccess} />
    </ConfirmDialog>
  );
}

export function MappingsSection(): ReactElement {
  const { data: mappings, error } = useRead<GroupMapping[]>('group-mappings');
  const { data: known = [] } = useRead<ProviderSummary[]>('providers');
  const providers = Object.fromEntries(known.map(({ name, label }) => [name, label]));
  const isAdmin = useIsAmong(ADMINS);
  const [isAdding, setAdding] = useState(false);

  function rowOf({ id, provider, claim, groups, roles, managedBy }: GroupMapping): ReactElement {
    const actions = isAdmin && managedBy === 'api' && (
      <DangerButton
        verb="Remove"
        what={`the mapping of ${claim}`}
        act={() => request('DELETE', `group-mappings/${id}`)}
      >
        Its members lose what it gave them, at once.
      </DangerButton>
    );
    return (
      <Row
        key={id}
        title={
          <>
            <Literal>{claim}</Literal> at {providers[provider] ?? provider}
          </>
        }
        chips={managedBy === 'config' && <StatusChip label="Managed in the config file" tone="neutral" />}
        actions={actions}
      >
        Its members join {revealHidden(groups.join(', '))}
        {roles.length > 0 && `, and become ${roles.join(' and ')}`}.
      </Row>
    );
  }

  const empty = (
    <Typography color="textSecondary">
      {known.length > 0
        ? 'None is mapped yet, so whoever signs in from outside gets nothing until an admin puts them in a group.'
        : 'Once the config file names an identity provider, its groups can be mapped to groups and roles here.'}
    </Typography>
  );
  return (
    <Section
      title="Groups of identity providers"
      action={
        isAdmin && known.length > 0 && <AddButton onClick={() => setAdding(true)}>Map a group</AddButton>
      }
    >
      <LoadState error={error} />
      {mappings && (
        <Rows items={mappings} empty={empty}>
          {rowOf}
        </Rows>
      )}
      {isAdding && <MappingDialog providers={providers} onClose={() => setAdding(false)} />}
    </Section>
  );
}
