import FileIcon from '@mui/icons-material/DescriptionOutlined';
import { Alert } from '@mui/material';
import type { ReactElement } from 'react';

/** `what` starts the sentence: "This server". */
export function ManagedNotice({ what }: { what: string }): ReactElement {
  return (
    <Alert severity="info" role="note" icon={<FileIcon fontSize="inherit" />}>
      {what} is managed in the config file. Change it there.
    </Alert>
  );
}
