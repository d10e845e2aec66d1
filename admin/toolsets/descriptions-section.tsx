import { Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ServerStatus, ToolStatus } from '../../core/model/api.js';
import type { DescriptionStatus } from '../../core/model/toolsets.js';
import { request, withQuery } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { SelectField } from '../components/choice-fields.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { DescriptionFields, Excerpt } from './description-fields.js';

type Target = Pick<DescriptionStatus, 'name' | 'original'>;

function pathOf(name: string): string {
  return `descriptions/${encodeURIComponent(name)}`;
}

function choicesOf(named: readonly { name: string }[] = []): Record<string, string> {
  return Object.fromEntries(named.map(({ name }) => [name, revealHidden(name)]));
}

function ToolChoice({ onChange }: { onChange: (target: Target | undefined) => void }): ReactElement {
  const [server, setServer] = useState('');
  const [tool, setTool] = useState('');
  const servers = useRead<ServerStatus[]>('servers');
  const tools = useRead<ToolStatus[]>(server === '' ? null : `servers/${server}/tools`);
  const choose = (serverName: string, toolName: string): void => {
    setServer(serverName);
    setTool(toolName);
    const chosen = tools.data?.find(({ name }) => name === toolName);
    onChange(chosen && { name: `${serverName}__${toolName}`, original: chosen.description });
  };
  return (
    <>
      <LoadState error={servers.error ?? tools.error} />
      <SelectField
        name="server"
        label="Server"
        choices={choicesOf(servers.data)}
        value={server}
        onChange={(name) => choose(name, '')}
      />
      {tools.data && (
        <SelectField
          name="name"
          label="Tool"
          choices={choicesOf(tools.data)}
          value={tool}
          onChange={(name) => choose(server, name)}
        />
      )}
    </>
  );
}

function ReplaceDialog({
  earlier,
  onClose,
}: {
  earlier?: DescriptionStatus;
  onClose: () => void;
}): ReactElement {
  const [target, setTarget] = useState<Target | undefined>(earlier);
  const [description, setDescription] = useState(earlier?.description ?? '');
  const { send, error, isPending } = useSend(async () => {
    if (!target) throw new Error('Choose a server and one of its tools.');
    await request('PUT', pathOf(target.name), { description, revision: earlier?.revision });
  }, onClose);
  return (
    <ConfirmDialog
      title={earlier ? `Describe ${revealHidden(earlier.name)}` : 'Replace a description'}
      verb="Save"
      onConfirm={() => send()}
      {...{ onClose, error, isPending }}
    >
      {!earlier && <ToolChoice onChange={setTarget} />}
      {target && (
        <DescriptionFields
          name="description"
          original={target.original}
          value={description}
          onChange={setDescription}
        />
      )}
    </ConfirmDialog>
  );
}

function RemoveDialog({
  earlier: { name, revision },
  onClose,
}: {
  earlier: DescriptionStatus;
  onClose: () => void;
}): ReactElement {
  const { send, error, isPending } = useSend(
    () => request('DELETE', withQuery(pathOf(name), { revision })),
    onClose,
  );
  return (
    <ConfirmDialog
      danger
      title="Remove this description?"
      verb="Remove"
      onConfirm={() => send()}
      {...{ onClose, error, isPending }}
    >
      <Typography>
        Clients will see the server’s own description of <Literal>{name}</Literal> again.
      </Typography>
    </ConfirmDialog>
  );
}

export function DescriptionsSection(): ReactElement {
  const { data, error, isPending } = useRead<DescriptionStatus[]>('descriptions');
  const [dialog, setDialog] = useState<ReactElement | null>(null);
  const isAdmin = useIsAmong(ADMINS);
  const close = (): void => setDialog(null);
  const actionsFor = (each: DescriptionStatus): ReactElement => (
    <>
      <Button size="small" onClick={() => setDialog(<ReplaceDialog earlier={each} onClose={close} />)}>
        Edit
      </Button>
      <Button
        size="small"
        color="error"
        onClick={() => setDialog(<RemoveDialog earlier={each} onClose={close} />)}
      >
        Remove
      </Button>
    </>
  );
  return (
    <Section
      title="Replaced descriptions"
      action={
        isAdmin && (
          <Button size="small" onClick={() => setDialog(<ReplaceDialog onClose={close} />)}>
            Replace one
          </Button>
        )
      }
    >
      <LoadState error={error} isPending={isPending} />
      {data && (
        <Rows
          items={data}
          search={{
            label: 'Find a description',
            textOf: ({ name, description }) => `${name} ${description}`,
          }}
          empty={
            <Typography color="textSecondary">
              Where a tool’s own description is poor, give models a better one. It holds at every URL.
            </Typography>
          }
        >
          {(each) => (
            <Row
              key={each.name}
              title={<Literal>{each.name}</Literal>}
              chips={
                <>
                  {each.managedBy === 'config' && <StatusChip label="Config file" tone="neutral" />}
                  {!each.inUse && <StatusChip label="No such tool now" tone="warning" />}
                </>
              }
              actions={isAdmin && each.managedBy === 'api' && actionsFor(each)}
            >
              <Excerpt text={each.description} />
            </Row>
          )}
        </Rows>
      )}
      {dialog}
    </Section>
  );
}
