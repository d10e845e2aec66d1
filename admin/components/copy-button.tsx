import CopiedIcon from '@mui/icons-material/Check';
import CopyIcon from '@mui/icons-material/ContentCopy';
import { IconButton, Tooltip } from '@mui/material';
import { useEffect, useState, type ReactElement } from 'react';

const NOTICE_MS = 2500;
const NOTICES = { copied: 'Copied', refused: 'The browser refused. Select the text and copy it.' };

/** Browsers give the clipboard only to https and loopback pages, so the call itself may throw. */
async function copy(text: string): Promise<void> {
  await navigator.clipboard.writeText(text);
}

/** `what` ends the button's name: "Copy the token". */
export function CopyButton({ text, what }: { text: string; what: string }): ReactElement {
  const [outcome, setOutcome] = useState<keyof typeof NOTICES | null>(null);
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(null), NOTICE_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <Tooltip title={outcome ? NOTICES[outcome] : ''} open={outcome !== null} describeChild>
      <IconButton
        size="small"
        aria-label={`Copy ${what}`}
        onClick={() =>
          void copy(text).then(
            () => setOutcome('copied'),
            () => setOutcome('refused'),
          )
        }
      >
        {outcome === 'copied' ? (
          <CopiedIcon fontSize="inherit" color="success" />
        ) : (
          <CopyIcon fontSize="inherit" />
        )}
      </IconButton>
    </Tooltip>
  );
}
