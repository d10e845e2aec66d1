import AddIcon from '@mui/icons-material/Add';
import RemoveIcon from '@mui/icons-material/Close';
import { Box, Button, FormHelperText, IconButton, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { Mount } from '../../core/model/server.js';
import { CheckField } from '../components/check-field.js';
import { Field, useProblem } from '../components/form.js';
import { WITHHELD, type Setting } from './entry-form.js';

const SOUNDS_SECRET = /token|key|secret|passw|auth|credential/i;

interface ListProps<Item> {
  readonly label: string;
  readonly noun: string;
  readonly hint: string;
  readonly problem?: string;
  readonly blank: Item;
  readonly value: readonly Item[];
  readonly onChange: (items: readonly Item[]) => void;
  /** Two fields and a checkbox. */
  readonly children: (item: Item, update: (changes: Partial<Item>) => void, index: number) => ReactNode;
}

function ListField<Item>({
  label,
  noun,
  hint,
  problem,
  blank,
  value,
  onChange,
  children,
}: ListProps<Item>): ReactElement {
  return (
    <Stack component="fieldset" sx={{ gap: 1.5, m: 0, p: 0, border: 0, minWidth: 0 }}>
      <Box component="legend" sx={{ p: 0, mb: value.length > 0 ? 1.75 : 0.5 }}>
        <Typography sx={{ fontWeight: 600 }}>{label}</Typography>
        <Typography variant="body2" color="textSecondary">
          {hint}
        </Typography>
      </Box>
      {value.map((item, index) => (
        <Box
          key={index}
          sx={{
            display: 'grid',
            gap: 1.5,
            alignItems: 'start',
            gridTemplateColumns: {
              xs: 'minmax(0, 1fr) auto',
              sm: 'minmax(0, 1fr) minmax(0, 1fr) 6.5rem auto',
            },
            '& > .MuiTextField-root': { gridColumn: { xs: '1 / -1', sm: 'auto' } },
            '& > label': { ml: { sm: 0 } },
          }}
        >
          {children(item, (changes) => onChange(value.with(index, { ...item, ...changes })), index)}
          <IconButton
            aria-label={`Remove ${noun} ${index + 1}`}
            onClick={() => onChange(value.toSpliced(index, 1))}
          >
            <RemoveIcon fontSize="small" />
          </IconButton>
        </Box>
      ))}
      {problem && <FormHelperText error>{problem}</FormHelperText>}
      <Button
        size="small"
        startIcon={<AddIcon />}
        onClick={() => onChange([...value, blank])}
        sx={{ alignSelf: 'flex-start' }}
      >
        Add a {noun}
      </Button>
    </Stack>
  );
}

type FieldProps<Item> = Pick<ListProps<Item>, 'value' | 'onChange'>;

export function SettingsField({
  name,
  ...list
}: FieldProps<Setting> & { name: string; label: string; noun: string }): ReactElement {
  return (
    <ListField
      {...list}
      hint={`A secret value is stored encrypted. ${list.value.some(({ value }) => value === WITHHELD) ? `One that reads ${WITHHELD} is kept as it is.` : 'No value is shown again once it is saved.'}`}
      blank={{ name: '', value: '', secret: false }}
    >
      {(setting, update) => (
        <>
          <Field
            code
            name={`${name}.${setting.name.trim()}`}
            label="Name"
            value={setting.name}
            onChange={(text) => update({ name: text, secret: setting.secret || SOUNDS_SECRET.test(text) })}
          />
          <Field
            code
            name=""
            label="Value"
            type={setting.secret ? 'password' : 'text'}
            autoComplete="new-password"
            value={setting.value}
            onChange={(value) => update({ value })}
          />
          <CheckField label="Secret" value={setting.secret} onChange={(secret) => update({ secret })} />
        </>
      )}
    </ListField>
  );
}

export function MountsField(list: FieldProps<Mount>): ReactElement {
  return (
    <ListField
      {...list}
      label="Folders"
      noun="folder"
      hint="It sees none of this machine’s files but these."
      problem={useProblem('entry.mounts')}
      blank={{ from: '', to: '', write: false }}
    >
      {(mount, update) => (
        <>
          <Field
            code
            name=""
            label="On this machine"
            value={mount.from}
            onChange={(from) => update({ from })}
          />
          <Field
            code
            name=""
            label="In the sandbox"
            placeholder="/workspace"
            value={mount.to}
            onChange={(to) => update({ to })}
          />
          <CheckField label="Writable" value={mount.write} onChange={(write) => update({ write })} />
        </>
      )}
    </ListField>
  );
}
