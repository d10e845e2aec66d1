import AddIcon from '@mui/icons-material/Add';
import { Button, Typography } from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';
import { useSend } from '../api/use-send.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { revealHidden } from '../components/hidden-characters.js';

/** The button in the corner of a list. */
export function AddButton({ onClick, children }: { onClick: () => void; children: ReactNode }): ReactElement {
  return (
    <Button size="small" variant="outlined" startIcon={<AddIcon />} onClick={onClick} sx={{ flex: 'none' }}>
      {children}
    </Button>
  );
}

interface Props {
  readonly verb: string;
  /** Follows the verb, in the question and in the button's name. */
  readonly what: string;
  readonly act: () => Promise<unknown>;
  /** What will happen. */
  readonly children: ReactNode;
}

/** For what cannot be undone. It asks first. */
export function DangerButton({ verb, what, act, children }: Props): ReactElement {
  const [isAsking, setAsking] = useState(false);
  const { send, isPending, error, reset } = useSend(act, () => setAsking(false));
  const name = `${verb} ${revealHidden(what)}`;
  function close(): void {
    setAsking(false);
    reset();
  }
  return (
    <>
      <Button size="small" color="error" aria-label={name} onClick={() => setAsking(true)}>
        {verb}
      </Button>
      {isAsking && (
        <ConfirmDialog
          title={`${name}?`}
          verb={verb}
          danger
          onConfirm={send}
          onClose={close}
          isPending={isPending}
          error={error}
        >
          <Typography>{children}</Typography>
        </ConfirmDialog>
      )}
    </>
  );
}
