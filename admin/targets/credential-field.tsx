import { useState, type ReactElement } from 'react';
import { Field } from '../components/form.js';
import { HIDDEN } from './wording.js';

interface Props {
  readonly name: string;
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
  readonly helperText?: string;
}

/** A stored credential shows as an empty field, which keeps it. A reference to a secret is no secret, and can be read. */
export function CredentialField({ value, onChange, ...rest }: Props): ReactElement {
  const [isStored] = useState(value === HIDDEN);
  return (
    <Field
      code
      {...rest}
      type={value.includes('${secret:') ? 'text' : 'password'}
      autoComplete="new-password"
      placeholder={isStored ? 'Stored. Type to replace it' : undefined}
      value={value === HIDDEN ? '' : value}
      onChange={(typed) => onChange(typed === '' && isStored ? HIDDEN : typed)}
      slotProps={isStored ? { inputLabel: { shrink: true } } : undefined}
    />
  );
}
