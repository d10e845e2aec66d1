import { Button } from '@mui/material';
import { useEffect, useState, type ReactElement } from 'react';
import { useRefresh } from 'react-admin';
import type { PolicyVersion } from '../../core/model/policy.js';
import { useSend } from '../api/use-send.js';
import { Field, Form } from '../components/form.js';
import { Section } from '../components/section.js';
import { TextDiff } from '../components/text-diff.js';
import { ReplaySection } from './replay-section.js';

interface Props {
  readonly before: Pick<PolicyVersion, 'version' | 'text'>;
  readonly text: string;
  readonly verb: string;
  readonly save: (comment: string | undefined) => Promise<PolicyVersion>;
  readonly onSaved: (saved: PolicyVersion) => void;
  readonly onCancel: () => void;
}

/** The way to the button leads past what it would change, in the text and for real calls. */
export function Review({ before, text, verb, save, onSaved, onCancel }: Props): ReactElement {
  const [comment, setComment] = useState('');
  const { send, isPending, error, reset } = useSend(() => save(comment.trim() || undefined), onSaved);
  const refresh = useRefresh();
  useEffect(() => {
    // A conflict is over once the draft starts from the newer version.
    reset();
    window.scrollTo(0, 0);
  }, [before.version, reset]);
  const actions = (
    <>
      <Button type="submit" variant="contained" disabled={isPending}>
        {verb}
      </Button>
      <Button onClick={onCancel}>Back</Button>
    </>
  );
  return (
    <>
      <Section title="What changes">
        <TextDiff before={before.text} after={text} labels={[`Version ${before.version}`, 'After saving']} />
      </Section>
      <ReplaySection text={text} />
      <Section title="Save">
        <Form
          onSubmit={send}
          error={error}
          onConflict={() => {
            refresh();
            window.scrollTo(0, 0);
          }}
          actions={actions}
        >
          <Field
            name="comment"
            label="Why (optional)"
            value={comment}
            onChange={setComment}
            helperText="Kept with the version. It applies at once, also to calls that are waiting."
          />
        </Form>
      </Section>
    </>
  );
}
