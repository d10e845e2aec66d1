import { alpha, Box, Typography } from '@mui/material';
import { useMemo, type ReactElement } from 'react';
import type { FieldChange } from '../../core/model/alerts.js';
import { CodeBlock } from '../components/code-block.js';
import { revealHidden } from '../components/hidden-characters.js';
import { indentJson } from '../components/indent-json.js';
import { Literal } from '../components/literal.js';
import { differenceOf, type Difference } from './difference.js';

const SIDES = {
  before: { label: 'Before', element: 'del', tone: 'error', middle: 'removed' },
  after: { label: 'After', element: 'ins', tone: 'success', middle: 'added' },
} as const;

function readable(json: string | null): string {
  return revealHidden(indentJson(json ?? ''));
}

function Side({
  side,
  difference,
}: {
  side: keyof typeof SIDES;
  difference: Difference | null;
}): ReactElement {
  const { label, element, tone, middle } = SIDES[side];
  return (
    <Box sx={{ display: 'grid', gridTemplateRows: 'auto 1fr', gap: 0.5 }}>
      <Typography variant="body2" color="textSecondary">
        {label}
      </Typography>
      <CodeBlock>
        {difference === null ? (
          <Typography component="span" variant="body2" color="textSecondary">
            Not present
          </Typography>
        ) : (
          <>
            {difference.head}
            <Box
              component={element}
              sx={({ palette }) => ({ bgcolor: alpha(palette[tone].main, 0.2), textDecoration: 'none' })}
            >
              {difference[middle]}
            </Box>
            {difference.tail}
          </>
        )}
      </CodeBlock>
    </Box>
  );
}

export function FieldDiff({ change: { path, before, after } }: { change: FieldChange }): ReactElement {
  const difference = useMemo(() => differenceOf(readable(before), readable(after)), [before, after]);
  return (
    <Box
      sx={{
        display: 'grid',
        gap: 1,
        gridTemplateColumns: { xs: 'minmax(0, 1fr)', sm: 'repeat(2, minmax(0, 1fr))' },
      }}
    >
      <Typography variant="h3" sx={{ gridColumn: '1 / -1' }}>
        <Literal>{path}</Literal>
      </Typography>
      <Side side="before" difference={before === null ? null : difference} />
      <Side side="after" difference={after === null ? null : difference} />
    </Box>
  );
}
