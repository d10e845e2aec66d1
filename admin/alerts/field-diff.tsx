import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { FieldChange } from '../../core/model/alerts.js';
import { indentJson } from '../components/indent-json.js';
import { Literal } from '../components/literal.js';
import { TextDiff } from '../components/text-diff.js';

/** A JSON string whose only escapes are for quotes and line breaks, so that dropping them hides nothing. */
const PROSE = /^"(?:[^"\\]|\\["n])*"$/;

/** Prose is shown as prose. If either side is anything else, both stay JSON, so that `1` differs from `"1"`. */
function readable(sides: readonly (string | null)[]): string[] {
  const isProse = sides.every((json) => json === null || PROSE.test(json));
  return sides.map((json) => (json === null ? '' : isProse ? JSON.parse(json) : indentJson(json)));
}

export function FieldDiff({ change: { path, before, after } }: { change: FieldChange }): ReactElement {
  const [old = '', current = ''] = readable([before, after]);
  return (
    <Stack sx={{ gap: 1 }}>
      <Typography variant="h3">
        <Literal>{path}</Literal>
      </Typography>
      <TextDiff
        before={old}
        after={current}
        labels={[
          before === null ? 'Not present before' : 'Before',
          after === null ? 'Not present after' : 'After',
        ]}
      />
    </Stack>
  );
}
