import { Alert, AlertTitle, Button, LinearProgress, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { HttpError } from 'react-admin';
import type { LatestVerification, Verification } from '../../core/model/audit.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { countOf } from '../components/count.js';
import { Field, Form } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LoadState } from '../components/load-state.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';

/** Origin, size, root and signature, whatever a mail program has made of the white space and the dash. */
const CHECKPOINT = /(\S+)\s+(\d+)\s+(\S{43}=)\s+\S+\s+(\S+)\s+(\S{91}=)/g;
const MAX_CHECKPOINTS = 1000;

function checkpointsIn(text: string): string[] {
  const notes = [...text.matchAll(CHECKPOINT)].map(
    ([, origin, size, root, signer, signature]) =>
      `${origin}\n${size}\n${root}\n\n— ${signer} ${signature}\n`,
  );
  return notes.slice(-MAX_CHECKPOINTS);
}

function Verdict({ result }: { result: Verification | LatestVerification }): ReactElement {
  const { ok, events, damage } = result;
  const when = 'time' in result ? <RelativeTime iso={result.time} /> : 'just now';
  return (
    <Alert severity={ok ? 'success' : 'error'} role="status">
      <AlertTitle>{ok ? 'The log verifies' : 'The log is damaged'}</AlertTitle>
      {damage
        ? revealHidden(damage.message)
        : `None of its ${countOf(events, 'event')} was changed, dropped or moved.`}{' '}
      {'key' in result && ok && result.earlierCheckpoints > 0 && 'It extends what you pasted. '}
      {'key' in result &&
        result.erasedEvents + result.erasedPayloads > 0 &&
        `${countOf(result.erasedEvents, 'event')} and ${countOf(result.erasedPayloads, 'payload')} were erased, and that is on record. `}
      Checked {when}.
    </Alert>
  );
}

export function VerifySection(): ReactElement {
  const [pasted, setPasted] = useState('');
  const [key, setKey] = useState('');
  const checkpoints = checkpointsIn(pasted);
  const isUnreadable = pasted.trim() !== '' && checkpoints.length === 0;
  const run = useSend(() =>
    request<Verification>('POST', 'audit/verify', { checkpoints, key: key.trim() || undefined }),
  );
  // A long log takes longer than a request waits. The gateway goes on, and keeps the result.
  const isUnanswered = run.error !== null && !(run.error instanceof HttpError);
  const standing = useRead<{ latest: LatestVerification | null }>('audit/verification', {
    live: isUnanswered,
  });
  const result = run.data ?? standing.data?.latest;
  const button = (
    <Button type="submit" variant="contained" disabled={run.isPending || isUnreadable}>
      Verify now
    </Button>
  );
  return (
    <Section title="Verify">
      <LoadState error={standing.error} isPending={standing.isPending && !run.data} />
      {run.isPending && <LinearProgress aria-label="Verifying" />}
      {result && !run.isPending && <Verdict result={result} />}
      {result === null && <Typography>The log has not been checked yet.</Typography>}
      {isUnanswered && (
        <Alert severity="info">
          No answer came in time. A long log takes minutes, and its result then appears above. To compare such
          a log with a checkpoint, run “gatehouse audit verify”.
        </Alert>
      )}
      <Typography color="textSecondary">
        Each event is checked against the signed checkpoints. A log that was rolled back as a whole shows only
        against a checkpoint that you kept elsewhere.
      </Typography>
      <Form onSubmit={run.send} error={isUnanswered ? null : run.error} actions={button}>
        <Field
          code
          multiline
          maxRows={8}
          name="checkpoints"
          label="An earlier checkpoint (optional)"
          value={pasted}
          onChange={setPasted}
          error={isUnreadable}
          helperText={isUnreadable && 'This holds no checkpoint. Paste all four of its lines.'}
        />
        <Field
          code
          name="key"
          label="The public key that you expect (optional)"
          value={key}
          onChange={setKey}
        />
      </Form>
    </Section>
  );
}
