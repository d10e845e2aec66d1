import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { Field } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';

interface Props {
  /** Its path in the request's body. */
  readonly name: string;
  readonly original: string | null;
  readonly value: string;
  readonly onChange: (value: string) => void;
}

export function DescriptionFields({ original, ...field }: Props): ReactElement {
  return (
    <>
      <Typography variant="body2" color="textSecondary" sx={{ whiteSpace: 'pre-line' }}>
        {original ? `The server says: ${revealHidden(original)}` : 'The server gives no description.'}
      </Typography>
      <Field
        multiline
        minRows={4}
        maxRows={14}
        label="Description"
        helperText="Models read this instead. The pin still watches the original."
        {...field}
      />
    </>
  );
}

/** Enough of a description to know it by. */
export function Excerpt({ text }: { text: string | null }): ReactElement {
  return (
    <Typography
      variant="inherit"
      sx={{ display: '-webkit-box', WebkitBoxOrient: 'vertical', WebkitLineClamp: 2, overflow: 'hidden' }}
    >
      {revealHidden(text ?? 'No description.')}
    </Typography>
  );
}
