import { Button, Dialog, DialogContent, Typography } from '@mui/material';
import { useId, type ReactElement, type ReactNode } from 'react';
import { Form } from './form.js';

interface Props {
  readonly title: string;
  /** The words on the button that goes ahead, such as "Remove". */
  readonly verb: string;
  /** For what cannot be undone. */
  readonly danger?: boolean;
  readonly onConfirm: () => void;
  readonly onClose: () => void;
  readonly isPending: boolean;
  readonly error: Error | null;
  /** What will happen, or the fields of a short form. */
  readonly children: ReactNode;
}

/** Open for as long as it is rendered. A stray click outside does not close it, since it may hold typed text. */
export function ConfirmDialog({
  title,
  verb,
  danger,
  onConfirm,
  onClose,
  isPending,
  error,
  children,
}: Props): ReactElement {
  const titleId = useId();
  const actions = (
    <>
      <Button onClick={onClose} sx={{ ml: 'auto' }}>
        Cancel
      </Button>
      <Button type="submit" variant="contained" color={danger ? 'error' : 'primary'} disabled={isPending}>
        {verb}
      </Button>
    </>
  );
  return (
    <Dialog
      open
      fullWidth
      aria-labelledby={titleId}
      onClose={(_event, reason) => reason === 'escapeKeyDown' && onClose()}
    >
      <DialogContent sx={{ overflowWrap: 'anywhere' }}>
        <Form onSubmit={onConfirm} error={error} actions={actions}>
          <Typography id={titleId} variant="h2">
            {title}
          </Typography>
          {children}
        </Form>
      </DialogContent>
    </Dialog>
  );
}
