import { ToggleButton, ToggleButtonGroup } from '@mui/material';
import type { ReactElement } from 'react';
import type { Status } from './status-chip.js';

interface Props<Value extends string> {
  readonly label: string;
  readonly choices: Readonly<
    Record<Value, { readonly label: string; readonly tone?: Exclude<Status['tone'], 'neutral'> }>
  >;
  /** Null where none of the choices holds. */
  readonly value: Value | null;
  readonly onChange: (value: Value) => void;
  readonly disabled?: boolean;
}

/** One of a few choices, all in view. */
export function Segments<Value extends string>({
  label,
  choices,
  value,
  onChange,
  disabled,
}: Props<Value>): ReactElement {
  return (
    <ToggleButtonGroup
      exclusive
      size="small"
      aria-label={label}
      value={value}
      disabled={disabled}
      onChange={(_event, chosen: Value | null) => chosen && onChange(chosen)}
      sx={{ alignSelf: 'flex-start', bgcolor: 'background.paper' }}
    >
      {(Object.keys(choices) as Value[]).map((choice) => (
        <ToggleButton
          key={choice}
          value={choice}
          color={choices[choice].tone ?? 'primary'}
          sx={{ px: 1.5, py: 0.5, whiteSpace: 'nowrap' }}
        >
          {choices[choice].label}
        </ToggleButton>
      ))}
    </ToggleButtonGroup>
  );
}
