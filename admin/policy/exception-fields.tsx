import { Box, Button, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { RuleException } from '../../core/model/policy.js';
import { Field } from '../components/form.js';
import { revealHidden } from '../components/hidden-characters.js';
import { PAIRS, SubjectFields } from './subject-fields.js';
import { conditionsOf } from './wording.js';

interface Props {
  readonly exceptions: readonly RuleException[];
  readonly onChange: (exceptions: RuleException[]) => void;
}

export function ExceptionFields({ exceptions, onChange }: Props): ReactElement[] {
  return exceptions.map((exception, index) => {
    const path = `rule.except[${index}]`;
    const set = (change: Partial<RuleException>): void =>
      onChange(exceptions.with(index, { ...exception, ...change }));
    const {
      servers: _servers,
      tools: _tools,
      users: _users,
      groups: _groups,
      reason,
      until = '',
      ...unshown
    } = exception;
    const kept = conditionsOf(unshown);
    return (
      <Stack
        key={index}
        role="group"
        aria-label={`Exception ${index + 1}`}
        sx={{ gap: 2, p: 2, pt: 1, border: 1, borderColor: 'divider', borderRadius: 1 }}
      >
        <Stack direction="row" sx={{ alignItems: 'center', justifyContent: 'space-between' }}>
          <Typography variant="h3">Except for</Typography>
          <Button size="small" color="error" onClick={() => onChange(exceptions.toSpliced(index, 1))}>
            Remove
          </Button>
        </Stack>
        <SubjectFields path={path} values={exception} onChange={set} />
        {kept.length > 0 && (
          <Typography color="textSecondary">
            Set in the YAML, and kept: {revealHidden(kept.join('; '))}.
          </Typography>
        )}
        <Box sx={PAIRS}>
          <Field
            name={`${path}.reason`}
            label="Why"
            value={reason}
            onChange={(text) => set({ reason: text })}
          />
          <Field
            name={`${path}.until`}
            label="Until (optional)"
            type={until.includes('T') ? 'text' : 'date'}
            value={until}
            onChange={(date) => set({ until: date })}
            slotProps={{ inputLabel: { shrink: true } }}
          />
        </Box>
      </Stack>
    );
  });
}
