import { Checkbox, FormControlLabel } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';

interface Props {
  readonly label: ReactNode;
  readonly value: boolean;
  readonly onChange: (value: boolean) => void;
  readonly disabled?: boolean;
}

export function CheckField({ label, value, onChange, disabled }: Props): ReactElement {
  return (
    <FormControlLabel
      label={label}
      disabled={disabled}
      control={<Checkbox size="small" checked={value} onChange={(_event, checked) => onChange(checked)} />}
      sx={{ mr: 0 }}
    />
  );
}
