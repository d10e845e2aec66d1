import { useState, type ReactElement } from 'react';
import type { IssuedToken, TokenKind } from '../../core/model/api.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { NamesField, SelectField } from '../components/choice-fields.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { Field } from '../components/form.js';
import type { Whose } from './use-credentials.js';
import { useNames } from './use-names.js';

const DAY_MS = 86_400_000;
const KINDS: Record<TokenKind, string> = {
  mcp: 'An MCP client, to call tools',
  api: 'A script, to use the admin API',
};
const LIFETIMES: Record<string, string> = {
  7: 'In 7 days',
  30: 'In 30 days',
  90: 'In 90 days',
  365: 'In a year',
  never: 'Never',
};

interface Props {
  readonly whose: Whose;
  readonly onIssued: (issued: IssuedToken) => void;
  readonly onClose: () => void;
}

export function TokenDialog({ whose, onIssued, onClose }: Props): ReactElement {
  const users = useNames('users');
  const serverNames = useNames('servers');
  const [user, setUser] = useState(typeof whose === 'object' ? whose.user : '');
  const [name, setName] = useState('');
  const [kind, setKind] = useState<TokenKind>('mcp');
  const [servers, setServers] = useState<readonly string[]>([]);
  const [days, setDays] = useState('90');
  const { send, isPending, error } = useSend(
    () =>
      request<IssuedToken>('POST', whose === 'own' ? 'account/tokens' : 'tokens', {
        user: whose === 'own' ? undefined : user,
        name: name.trim() || undefined,
        kind,
        servers: kind === 'mcp' && servers.length > 0 ? servers : undefined,
        expiresAt: days === 'never' ? null : new Date(Date.now() + Number(days) * DAY_MS).toISOString(),
      }),
    (issued) => {
      onIssued(issued);
      onClose();
    },
  );
  return (
    <ConfirmDialog
      title="Create a token"
      verb="Create"
      onConfirm={send}
      onClose={onClose}
      isPending={isPending}
      error={error}
    >
      {whose === 'everyone' && (
        <SelectField
          name="user"
          label="User"
          choices={Object.fromEntries(users.map((each) => [each, each]))}
          value={user}
          onChange={setUser}
        />
      )}
      <Field
        autoFocus={whose !== 'everyone'}
        name="name"
        label="Name (optional)"
        placeholder="Work laptop"
        value={name}
        onChange={setName}
      />
      <SelectField name="kind" label="It is for" choices={KINDS} value={kind} onChange={setKind} />
      {kind === 'mcp' && (
        <NamesField
          name="servers"
          label="Only these servers (optional)"
          helperText="With none, it reaches all that policy allows."
          suggestions={serverNames}
          value={servers}
          onChange={setServers}
        />
      )}
      <SelectField name="expiresAt" label="Expires" choices={LIFETIMES} value={days} onChange={setDays} />
    </ConfirmDialog>
  );
}
