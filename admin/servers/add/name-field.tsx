import type { ReactElement } from 'react';
import { Field } from '../../components/form.js';

export function NameField({
  value,
  onChange,
}: {
  value: string;
  onChange: (name: string) => void;
}): ReactElement {
  return (
    <Field
      code
      name="name"
      label="Server name"
      helperText={`Clients see its tools as ${value || 'name'}__tool.`}
      value={value}
      onChange={onChange}
    />
  );
}
