import { Alert, Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { ImportPlan, PlannedServer } from '../../../core/model/client-configs.js';
import { asProblemOf, request } from '../../api/request.js';
import { useSend } from '../../api/use-send.js';
import { CheckField } from '../../components/check-field.js';
import { countOf } from '../../components/count.js';
import { Field, Form } from '../../components/form.js';
import { revealHidden } from '../../components/hidden-characters.js';
import { LinkButton } from '../../components/link-button.js';
import { Literal } from '../../components/literal.js';
import { Row, Rows } from '../../components/rows.js';
import { Section } from '../../components/section.js';
import { StatusChip } from '../../components/status-chip.js';
import { useDraft } from '../../components/use-draft.js';
import { serverPath } from '../paths.js';
import { storeSecrets } from '../secrets.js';

const EXAMPLE =
  '{\n  "mcpServers": {\n    "memory": { "command": "npx", "args": ["-y", "@modelcontextprotocol/server-memory"] }\n  }\n}';

function Details({ server: { entry, secrets, network, notes } }: { server: PlannedServer }): ReactElement {
  const found = secrets.filter(({ state }) => state === 'found').length;
  const sentences = [
    found > 0 && `${countOf(found, 'secret')} from this text will be stored encrypted.`,
    network?.hosts[0] && `It needs ${network.hosts.join(', ')}.`,
    ...notes,
  ];
  return (
    <>
      <Literal>{entry.npm ?? entry.pypi ?? entry.image ?? entry.url ?? entry.command ?? ''}</Literal>
      <div>{revealHidden(sentences.filter(Boolean).join(' '))}</div>
    </>
  );
}

function Plan({
  text,
  plan,
  onDone,
}: {
  text: string;
  plan: ImportPlan;
  onDone: (done: ImportPlan) => void;
}): ReactElement {
  const [omitted, setOmitted] = useState<readonly string[]>([]);
  const [allowHosts, setAllowHosts] = useState(false);
  const [values, setValues] = useState<Readonly<Record<string, string>>>({});
  const chosen = plan.servers.filter(({ name, action }) => action === 'add' && !omitted.includes(name));
  const missing = [
    ...new Set(
      chosen.flatMap(({ secrets }) =>
        secrets.flatMap(({ name, state }) => (state === 'missing' ? name : [])),
      ),
    ),
  ];
  const { send, isPending, error } = useSend(async () => {
    await storeSecrets(
      Object.fromEntries(missing.flatMap((name) => (values[name] ? [[name, values[name]]] : []))),
    );
    return request<ImportPlan>('POST', 'import', {
      text,
      only: chosen.map(({ name }) => name),
      allowHosts,
      enabled: false,
    });
  }, onDone);
  const actions = (
    <Button type="submit" variant="contained" disabled={isPending || chosen.length === 0}>
      Set up {countOf(chosen.length, 'server')}
    </Button>
  );
  return (
    <Section title="What it holds">
      <Form onSubmit={send} error={error} actions={actions}>
        <Rows items={plan.servers} empty={<Typography>It names no server that can be added.</Typography>}>
          {(server) => (
            <Row
              key={server.name}
              title={
                <CheckField
                  label={<strong>{server.name}</strong>}
                  disabled={server.action === 'present'}
                  value={chosen.includes(server)}
                  onChange={(on) =>
                    setOmitted(
                      on ? omitted.filter((name) => name !== server.name) : [...omitted, server.name],
                    )
                  }
                />
              }
              chips={server.action === 'present' && <StatusChip label="Here already" tone="neutral" />}
            >
              <Details server={server} />
            </Row>
          )}
        </Rows>
        {plan.skipped.map(({ name, reason }) => (
          <Alert key={name} severity="warning" role="note">
            <Literal>{name}</Literal> is left out. {revealHidden(reason)}
          </Alert>
        ))}
        {missing.map((name) => (
          <Field
            key={name}
            name=""
            type="password"
            autoComplete="new-password"
            label={`Secret ${name}`}
            helperText="The text does not hold its value. You can also set it later."
            value={values[name] ?? ''}
            onChange={(value) => setValues({ ...values, [name]: value })}
          />
        ))}
        {chosen.some(({ network }) => network?.hosts[0]) && (
          <CheckField
            label="Let them reach the hosts named above"
            value={allowHosts}
            onChange={setAllowHosts}
          />
        )}
      </Form>
    </Section>
  );
}

function Added({ plan }: { plan: ImportPlan }): ReactElement {
  return (
    <Section title="Review each one, then enable it">
      <Rows items={plan.servers.filter(({ action }) => action === 'add')}>
        {({ name }) => (
          <Row
            key={name}
            title={name}
            actions={
              <LinkButton size="small" aria-label={`Review ${name}`} to={serverPath(name, 'review')}>
                Review
              </LinkButton>
            }
          />
        )}
      </Rows>
    </Section>
  );
}

export function FromConfig(): ReactElement {
  // Such a text often holds keys, so none of it is written to the browser's storage.
  const [draft, setText] = useDraft<string>('add.config', () => '');
  const text = draft ?? '';
  const [done, setDone] = useState<ImportPlan | null>(null);
  const planning = useSend(() =>
    request<ImportPlan>('POST', 'import/plan', { text }).catch(asProblemOf('text')),
  );
  if (done) return <Added plan={done} />;
  const actions = (
    <Button type="submit" variant={planning.data ? 'outlined' : 'contained'} disabled={planning.isPending}>
      Read it
    </Button>
  );
  return (
    <>
      <Section title="The servers that a client runs today">
        <Form onSubmit={planning.send} error={planning.error} actions={actions}>
          <Field
            code
            multiline
            minRows={8}
            maxRows={20}
            name="text"
            label="Client config"
            placeholder={EXAMPLE}
            helperText="The MCP settings of Claude, Cursor, VS Code, Codex or another client, whole or in part. Nothing is added yet."
            value={text}
            onChange={(typed) => {
              setText(typed);
              if (planning.data) planning.reset();
            }}
          />
        </Form>
      </Section>
      {planning.data && (
        <Plan
          text={text}
          plan={planning.data}
          onDone={(added) => {
            setText(null);
            setDone(added);
          }}
        />
      )}
    </>
  );
}
