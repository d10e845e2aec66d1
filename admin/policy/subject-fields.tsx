import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import type { MatchFields } from '../../core/model/policy.js';
import { NamesField } from '../components/choice-fields.js';
import { useNames, useToolNames } from '../people/use-names.js';

/** Two fields to a line, where there is room. */
export const PAIRS = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: { xs: 'minmax(0, 1fr)', sm: 'repeat(2, minmax(0, 1fr))' },
};

const LABELS = { servers: 'Servers', tools: 'Tools', users: 'Users', groups: 'Groups' };
type Subjects = Pick<MatchFields, keyof typeof LABELS>;

interface Props {
  readonly path: string;
  readonly values: Subjects;
  readonly onChange: (change: Subjects) => void;
}

/** What and whom a rule or an exception is about. */
export function SubjectFields({ path, values, onChange }: Props): ReactElement {
  const servers = useNames('servers');
  const suggestions = {
    servers,
    tools: useToolNames(values.servers?.findLast((name) => servers.includes(name))),
    users: useNames('users'),
    groups: useNames('groups'),
  };
  return (
    <Box sx={PAIRS}>
      {(Object.keys(LABELS) as (keyof Subjects)[]).map((key) => (
        <NamesField
          key={key}
          name={`${path}.${key}`}
          label={LABELS[key]}
          suggestions={suggestions[key]}
          value={values[key] ?? []}
          onChange={(names) => onChange({ [key]: names })}
        />
      ))}
    </Box>
  );
}
