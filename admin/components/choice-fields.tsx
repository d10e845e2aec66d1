import {
  Autocomplete,
  Checkbox,
  FormControlLabel,
  FormHelperText,
  MenuItem,
  Stack,
  TextField,
  Typography,
} from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Field, useProblem } from './form.js';
import { revealHidden } from './hidden-characters.js';

interface Props<Value> {
  /** Its path in the request's body. */
  readonly name: string;
  readonly label: string;
  readonly value: Value;
  readonly onChange: (value: Value) => void;
  readonly helperText?: ReactNode;
}

/** `choices` are labels by value. */
type Choices<Value extends string> = Readonly<Record<Value, string>>;

/** One of a few. */
export function SelectField<Value extends string>({
  choices,
  onChange,
  ...rest
}: Props<Value> & { choices: Choices<Value> }): ReactElement {
  return (
    <Field select {...rest} onChange={(value) => onChange(value as Value)}>
      {Object.entries<string>(choices).map(([value, label]) => (
        <MenuItem key={value} value={value} sx={{ whiteSpace: 'normal' }}>
          {label}
        </MenuItem>
      ))}
    </Field>
  );
}

/** Any of a few. */
export function CheckboxesField<Value extends string>({
  name,
  label,
  value,
  onChange,
  helperText,
  choices,
}: Props<readonly Value[]> & { choices: Choices<Value> }): ReactElement {
  const problem = useProblem(name);
  const all = Object.keys(choices) as Value[];
  const toggle = (choice: Value): void =>
    onChange(value.includes(choice) ? value.filter((other) => other !== choice) : [...value, choice]);
  return (
    <Stack component="fieldset" sx={{ m: 0, p: 0, border: 0, minWidth: 0 }}>
      <Typography component="legend" variant="body2" color="textSecondary" sx={{ p: 0 }}>
        {label}
      </Typography>
      <Stack direction="row" sx={{ flexWrap: 'wrap' }}>
        {all.map((choice) => (
          <FormControlLabel
            key={choice}
            label={choices[choice]}
            control={
              <Checkbox size="small" checked={value.includes(choice)} onChange={() => toggle(choice)} />
            }
          />
        ))}
      </Stack>
      {(problem ?? helperText) && (
        <FormHelperText error={problem !== undefined} sx={{ m: 0 }}>
          {problem ?? helperText}
        </FormHelperText>
      )}
    </Stack>
  );
}

/** Any number of names, typed or picked. A name that is still being typed is taken when the field is left. */
export function NamesField({
  name,
  label,
  value,
  onChange,
  helperText,
  suggestions = [],
}: Props<readonly string[]> & { suggestions?: readonly string[] }): ReactElement {
  const problem = useProblem(name);
  return (
    <Autocomplete
      multiple
      freeSolo
      filterSelectedOptions
      clearOnBlur
      size="small"
      options={suggestions}
      getOptionLabel={revealHidden}
      value={[...value]}
      onChange={(_event, names) => onChange(tidied(names))}
      renderInput={(params) => (
        <TextField
          {...params}
          label={label}
          error={problem !== undefined}
          helperText={problem ?? helperText}
          onBlur={({ target }) => target.value && onChange(tidied([...value, target.value]))}
        />
      )}
    />
  );
}

function tidied(names: readonly string[]): string[] {
  return [...new Set(names.map((name) => name.trim()))].filter((name) => name !== '');
}
