import { Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { CallWithResult } from '../../core/model/calls.js';
import { CodeBlock } from '../components/code-block.js';
import { revealHidden } from '../components/hidden-characters.js';
import { indentJson } from '../components/indent-json.js';
import { Section } from '../components/section.js';
import { PAYLOAD_NOTES } from './wording.js';

/** The words of a tool's answer, if it consists of nothing else. */
function wordsOf(json: string): string | undefined {
  try {
    const { content } = JSON.parse(json) as { content: { text: unknown }[] };
    const texts = content.map(({ text }) => text);
    return texts.every((text) => typeof text === 'string') ? texts.join('\n\n') || undefined : undefined;
  } catch {
    // It is cut short, or is not a tool's answer.
    return undefined;
  }
}

export function ResultSection({
  call: { resultText, resultState },
}: {
  call: CallWithResult;
}): ReactElement | null {
  const [showsAll, setShowsAll] = useState(false);
  if (resultState === null) return null;
  const words = wordsOf(resultText ?? '');
  const toggle = words && (
    <Button size="small" onClick={() => setShowsAll(!showsAll)}>
      {showsAll ? 'Show its text' : 'Show as JSON'}
    </Button>
  );
  return (
    <Section title="Result" action={toggle}>
      {resultState !== 'whole' && <Typography color="textSecondary">{PAYLOAD_NOTES[resultState]}</Typography>}
      {resultText !== null && (
        <CodeBlock>{revealHidden(words && !showsAll ? words : indentJson(resultText))}</CodeBlock>
      )}
    </Section>
  );
}
