import { Button, Typography } from '@mui/material';
import { applyPatch, structuredPatch } from 'diff';
import { useMemo, type ReactElement } from 'react';
import type { PolicyVersion } from '../../core/model/policy.js';
import { Actions } from '../components/actions.js';
import { Literal } from '../components/literal.js';
import { Section } from '../components/section.js';
import { TextDiff } from '../components/text-diff.js';
import type { Draft } from './use-policy.js';

const DIFF_DEADLINE_MS = 1000;

interface Props {
  readonly draft: Draft;
  readonly active: PolicyVersion;
  readonly onResolved: (draft: Draft) => void;
}

/** The draft's changes on top of another text, or false where the two touch the same lines. */
function merged({ base, text }: Draft, theirs: string): string | false {
  const patch = structuredPatch('', '', base.text, text, '', '', { context: 3, timeout: DIFF_DEADLINE_MS });
  return patch !== undefined && applyPatch(theirs, patch);
}

export function ConflictSection({ draft, active, onResolved }: Props): ReactElement {
  const both = useMemo(() => merged(draft, active.text), [draft, active.text]);
  const base = { version: active.version, text: active.text };
  return (
    <Section title="The policy has changed since you started">
      <Typography>
        <Literal>{active.author}</Literal> saved version {active.version}.{' '}
        {both === false
          ? 'It touches the same lines as your draft. Copy over what should stay, since saving your draft undoes the rest.'
          : 'Your draft changes other lines, so you can keep both.'}
      </Typography>
      <TextDiff
        before={draft.base.text}
        after={active.text}
        labels={[`Version ${draft.base.version}`, `Version ${active.version}`]}
      />
      <Actions error={null}>
        <Button
          variant={both === false ? 'outlined' : 'contained'}
          onClick={() => onResolved({ base, text: both === false ? draft.text : both })}
        >
          {both === false ? 'Go on with my draft' : 'Keep both changes'}
        </Button>
      </Actions>
    </Section>
  );
}
