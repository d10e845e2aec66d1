import { Alert, Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { CallRecord } from '../../core/model/api.js';
import { CodeBlock } from './code-block.js';
import { revealHidden } from './hidden-characters.js';
import { Section } from './section.js';
import { indentJson } from './indent-json.js';

export function ArgumentsSection({
  call: { argumentsText, argumentsTruncated },
}: {
  call: Pick<CallRecord, 'argumentsText' | 'argumentsTruncated'>;
}): ReactElement {
  const [indented, setIndented] = useState(true);
  if (argumentsText === null) {
    return (
      <Section title="Arguments">
        <Typography color="textSecondary">None are on record.</Typography>
      </Section>
    );
  }
  const toggle = (
    <Button size="small" onClick={() => setIndented(!indented)}>
      {indented ? 'Show as sent' : 'Show indented'}
    </Button>
  );
  return (
    <Section title="Arguments" action={toggle}>
      {argumentsTruncated && (
        <Alert severity="warning">The arguments were longer. This is only their start.</Alert>
      )}
      <CodeBlock>{revealHidden(indented ? indentJson(argumentsText) : argumentsText)}</CodeBlock>
    </Section>
  );
}
