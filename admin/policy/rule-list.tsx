import AddIcon from '@mui/icons-material/Add';
import { Alert, Box, Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { Rule } from '../../core/model/policy.js';
import { request } from '../api/request.js';
import { useSend } from '../api/use-send.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { Row, Rows } from '../components/rows.js';
import { StatusChip } from '../components/status-chip.js';
import { RuleDialog } from './rule-dialog.js';
import { EFFECTS, exceptionOf, sentenceOf } from './wording.js';

const NEW_RULE: Rule = { id: '', effect: 'deny' };

interface Props {
  readonly rules: readonly Rule[];
  readonly text: string;
  /** False while the rules are still those of an earlier text. */
  readonly isCurrent: boolean;
  /** Absent for someone who may only read. */
  readonly onChange?: (text: string) => void;
}

export function RuleList({ rules, text, isCurrent, onChange }: Props): ReactElement {
  const [open, setOpen] = useState<Rule | null>(null);
  const edit = (id: string, rule: object | null): Promise<void> =>
    request<{ text: string }>('POST', 'policy/edit', { text, id, rule }).then((edited) =>
      onChange?.(edited.text),
    );
  const removal = useSend((id: string) => edit(id, null));
  const isBusy = !isCurrent || removal.isPending;

  function rowOf(rule: Rule): ReactElement {
    const { id, effect, monitor, reason, except = [] } = rule;
    const actions = onChange && (
      <>
        <Button size="small" aria-label={`Edit ${id}`} disabled={isBusy} onClick={() => setOpen(rule)}>
          Edit
        </Button>
        <Button
          size="small"
          color="error"
          aria-label={`Remove ${id}`}
          disabled={isBusy}
          onClick={() => removal.send(id)}
        >
          Remove
        </Button>
      </>
    );
    const chips = (
      <>
        <StatusChip {...EFFECTS[effect]} />
        {monitor && <StatusChip label="Only watches" tone="neutral" />}
      </>
    );
    return (
      <Row key={id} title={<Literal>{id}</Literal>} chips={chips} actions={actions}>
        <Typography color="textPrimary">{revealHidden(sentenceOf(rule))}</Typography>
        {except.map((exception, index) => (
          <Box key={index}>{revealHidden(exceptionOf(exception))}</Box>
        ))}
        {reason && <Box>Reason given: {revealHidden(reason)}</Box>}
      </Row>
    );
  }

  return (
    <>
      {!rules.some(({ effect, monitor }) => effect === 'allow' && !monitor) && (
        <Alert severity="warning">No rule allows anything, so every call is denied.</Alert>
      )}
      {removal.error && <Alert severity="error">{removal.error.message}</Alert>}
      <Rows
        items={rules}
        search={{ label: 'Find a rule', textOf: (rule) => `${rule.id} ${sentenceOf(rule)}` }}
      >
        {rowOf}
      </Rows>
      {onChange && (
        <Button
          variant="outlined"
          startIcon={<AddIcon />}
          disabled={isBusy}
          onClick={() => setOpen(NEW_RULE)}
          sx={{ alignSelf: 'flex-start' }}
        >
          Add a rule
        </Button>
      )}
      {open && <RuleDialog rule={open} save={(rule) => edit(open.id, rule)} onClose={() => setOpen(null)} />}
    </>
  );
}
