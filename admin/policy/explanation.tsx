import { Button, Stack, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { Explanation, RuleExplanation } from '../../core/model/policy.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { Row, Rows } from '../components/rows.js';
import { StatusChip } from '../components/status-chip.js';
import { EFFECTS, VERDICTS } from './wording.js';

/** What the rules knew besides the request itself. */
function knownOf({ groups, risk, safety, sandboxed }: Explanation['facts']): string {
  const memberships = Array.isArray(groups) && groups.length > 0 ? groups.join(', ') : 'no group';
  const score = typeof safety === 'number' ? `has a Safety score of ${safety}` : 'has no Safety score';
  return [
    `The user is in ${memberships}.`,
    ...(typeof risk === 'string'
      ? [`The call counts as ${risk === 'destructive' ? risk : `a ${risk}`}.`]
      : []),
    `The server ${score}, and is ${sandboxed === true ? '' : 'not '}sandboxed.`,
  ].join(' ');
}

export function ExplanationView({
  explanation: { effect, summary, rules, facts, steps },
}: {
  explanation: Explanation;
}): ReactElement {
  const [showsAll, setShowsAll] = useState(false);
  const matching = steps
    .filter(({ applies }) => applies)
    .sort((a, b) => Number(rules.includes(b.id)) - Number(rules.includes(a.id)));
  const others = steps.filter(({ applies }) => !applies);
  const rowOf = (step: RuleExplanation): ReactElement => (
    <Row
      key={step.id}
      title={<Literal>{step.id}</Literal>}
      chips={<StatusChip {...EFFECTS[step.effect]} {...(!step.applies && { tone: 'neutral' })} />}
    >
      {rules.includes(step.id) ? 'Decided it' : step.applies ? 'Applies' : 'Does not apply'}:{' '}
      {revealHidden(step.because)}.{step.monitor && ' It only watches.'}
    </Row>
  );
  return (
    <Stack sx={{ gap: 1.5 }}>
      <Typography>
        <StatusChip {...VERDICTS[effect]} /> {revealHidden(summary)}
      </Typography>
      <Typography color="textSecondary">{revealHidden(knownOf(facts))}</Typography>
      <Rows items={showsAll ? [...matching, ...others] : matching}>{rowOf}</Rows>
      {!showsAll && others.length > 0 && (
        <Button size="small" onClick={() => setShowsAll(true)} sx={{ alignSelf: 'flex-start', ml: -0.625 }}>
          Show the {countOf(others.length, 'rule')} that did not apply
        </Button>
      )}
    </Stack>
  );
}
