import { Alert, Box, Button, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { CallRecord } from '../../core/model/api.js';
import { CodeBlock } from '../components/code-block.js';
import { revealHidden } from '../components/hidden-characters.js';
import { indentJson } from '../components/indent-json.js';
import { Literal } from '../components/literal.js';
import { Section } from '../components/section.js';
import { membersOf, wordsOf } from './members.js';

/** Each value has a box of its own, so that none can pose as another argument. */
function Members({ members }: { members: readonly [string, string][] }): ReactElement {
  return (
    <Stack component="dl" sx={{ gap: 1.5, m: 0 }}>
      {members.map(([name, value], index) => (
        <div key={index}>
          <Typography component="dt" color="textSecondary" sx={{ mb: 0.5 }}>
            <Literal>{name}</Literal>
          </Typography>
          <Box component="dd" sx={{ m: 0 }}>
            <CodeBlock>{revealHidden(wordsOf(value) ?? indentJson(value))}</CodeBlock>
          </Box>
        </div>
      ))}
    </Stack>
  );
}

export function ArgumentsSection({
  call: { argumentsText: text, argumentsTruncated },
}: {
  call: Pick<CallRecord, 'argumentsText' | 'argumentsTruncated'>;
}): ReactElement {
  const [showsJson, setShowsJson] = useState(false);
  if (text === null || text === '{}') {
    return (
      <Section title="Arguments">
        <Typography color="textSecondary">
          {text === null ? 'None are on record.' : 'It has none.'}
        </Typography>
      </Section>
    );
  }
  const members = membersOf(text);
  const toggle = members.length > 0 && (
    <Button size="small" onClick={() => setShowsJson(!showsJson)}>
      {showsJson ? 'Show as a list' : 'Show as JSON'}
    </Button>
  );
  return (
    <Section title="Arguments" action={toggle}>
      {argumentsTruncated && (
        <Alert severity="warning">The arguments were longer. This is only their start.</Alert>
      )}
      {toggle && !showsJson ? (
        <Members members={members} />
      ) : (
        <CodeBlock>{revealHidden(indentJson(text))}</CodeBlock>
      )}
    </Section>
  );
}
