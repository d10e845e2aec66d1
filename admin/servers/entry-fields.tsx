import OpenIcon from '@mui/icons-material/ExpandMore';
import { Box, Button, Collapse, Stack } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { SourceKind } from '../../core/model/server.js';
import { CheckField } from '../components/check-field.js';
import { NamesField, SelectField } from '../components/choice-fields.js';
import { Field, useHasProblem } from '../components/form.js';
import type { EntryForm } from './entry-form.js';
import { MountsField, SettingsField } from './list-fields.js';
import { SOURCES } from './wording.js';

interface Props {
  readonly form: EntryForm;
  readonly onChange: (changes: Partial<EntryForm>) => void;
}

const EXAMPLES: Record<SourceKind, string> = {
  npm: 'Such as @modelcontextprotocol/server-memory, with @VERSION if you want a certain one.',
  pypi: 'Such as mcp-server-time, with ==VERSION if you want a certain one.',
  image: 'Such as example.com/tracker-mcp:1.4.0.',
  command: 'A program inside the sandbox, such as node.',
  url: 'Its MCP endpoint, such as https://wiki.example.com/mcp.',
};

const INSTANCES = {
  'per-user': 'One for each user',
  shared: 'One that everybody shares',
  'per-session': 'One for each session',
};
const CHANGES = { never: 'Hold every change', harmless: 'Accept harmless changes' };
const OAUTH = {
  auto: 'Each user’s own, if the server asks',
  'per-user': 'Each user’s own',
  shared: 'One account for everybody',
  'client-credentials': 'The gateway’s client credentials',
  off: 'No OAuth',
};

export function SourceField({ form: { kind, reference }, onChange }: Props): ReactElement {
  return (
    <Field
      code
      name={`entry.${kind}`}
      label={kind === 'url' ? 'URL' : SOURCES[kind]}
      helperText={EXAMPLES[kind]}
      value={reference}
      onChange={(text) => onChange({ reference: text })}
    />
  );
}

function MoreFields({ form, onChange }: Props): ReactElement {
  const [opened, setOpened] = useState(false);
  const hasProblem = useHasProblem(
    ['bin', 'limits', 'timeouts', 'instances', 'oauth'].map((key) => `entry.${key}`),
  );
  if (hasProblem && !opened) setOpened(true);
  const isRemote = form.kind === 'url';
  const isPackage = form.kind === 'npm' || form.kind === 'pypi';
  return (
    <Box>
      <Button
        size="small"
        aria-expanded={opened}
        endIcon={<OpenIcon sx={{ rotate: opened ? '180deg' : undefined }} />}
        onClick={() => setOpened(!opened)}
        sx={{ ml: -0.5 }}
      >
        More settings
      </Button>
      <Collapse in={opened} timeout={0}>
        <Box
          sx={{
            display: 'grid',
            gap: 2.5,
            pt: 2,
            gridTemplateColumns: { xs: 'minmax(0, 1fr)', sm: 'repeat(2, minmax(0, 1fr))' },
          }}
        >
          <SelectField
            name="entry.instances"
            label={isRemote ? 'Sessions' : 'Processes'}
            choices={INSTANCES}
            value={form.instances}
            onChange={(instances) => onChange({ instances })}
          />
          <SelectField
            name="entry.acceptChanges"
            label="When its tools change"
            choices={CHANGES}
            value={form.acceptChanges}
            onChange={(acceptChanges) => onChange({ acceptChanges })}
          />
          <Field
            name="entry.timeouts"
            label="Longest silence in a call, in seconds"
            value={form.callSeconds}
            onChange={(callSeconds) => onChange({ callSeconds })}
          />
          {isRemote ? (
            <SelectField
              name="entry.oauth"
              label="Account"
              choices={OAUTH}
              value={form.oauth}
              onChange={(oauth) => onChange({ oauth })}
            />
          ) : (
            <Field
              name="entry.limits"
              label="Memory limit, in MB"
              value={form.memoryMb}
              onChange={(memoryMb) => onChange({ memoryMb })}
            />
          )}
          {isPackage && (
            <>
              <Field
                code
                name="entry.bin"
                label="Program"
                helperText="Where the package has several."
                value={form.bin}
                onChange={(bin) => onChange({ bin })}
              />
              <Box>
                <CheckField
                  label="Run its install scripts, in a sandbox"
                  value={form.installScripts}
                  onChange={(installScripts) => onChange({ installScripts })}
                />
              </Box>
            </>
          )}
        </Box>
      </Collapse>
    </Box>
  );
}

/** All of an entry but its source. */
export function EntryFields({ form, onChange }: Props): ReactElement {
  return (
    <Stack sx={{ gap: 2.5 }}>
      {form.kind === 'url' ? (
        <SettingsField
          name="entry.headers"
          label="Headers"
          noun="header"
          value={form.headers}
          onChange={(headers) => onChange({ headers })}
        />
      ) : (
        <>
          <Field
            code
            multiline
            name="entry.args"
            label="Arguments"
            helperText="One to a line."
            value={form.args}
            onChange={(args) => onChange({ args })}
          />
          <NamesField
            name="entry.egress"
            label="Hosts that it may reach"
            helperText="Such as api.example.com or *.example.com, each followed by Enter. All others are blocked."
            value={form.egress}
            onChange={(egress) => onChange({ egress })}
          />
          <SettingsField
            name="entry.env"
            label="Environment"
            noun="variable"
            value={form.env}
            onChange={(env) => onChange({ env })}
          />
          <MountsField value={form.mounts} onChange={(mounts) => onChange({ mounts })} />
        </>
      )}
      <MoreFields form={form} onChange={onChange} />
    </Stack>
  );
}
