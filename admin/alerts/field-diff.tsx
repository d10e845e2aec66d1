import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { FieldChange } from '../../core/model/alerts.js';
import { indentJson } from '../components/indent-json.js';
import { Literal } from '../components/literal.js';
import { TextDiff } from '../components/text-diff.js';

export function FieldDiff({ change: { path, before, after } }: { change: FieldChange }): ReactElement {
  return (
    <Stack sx={{ gap: 1 }}>
      <Typography variant="h3">
        <Literal>{path}</Literal>
      </Typography>
      <TextDiff
        before={indentJson(before ?? '')}
        after={indentJson(after ?? '')}
        labels={[
          before === null ? 'Not present before' : 'Before',
          after === null ? 'Not present after' : 'After',
        ]}
      />
    </Stack>
  );
}
