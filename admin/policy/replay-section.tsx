import ArrowIcon from '@mui/icons-material/ArrowForward';
import { Alert, Box, Link, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import { LinkBase } from 'react-admin';
import type { Replay } from '../../core/model/policy.js';
import { callPath } from '../calls/paths.js';
import { subjectOf } from '../calls/wording.js';
import { SelectField } from '../components/choice-fields.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { Row, Rows } from '../components/rows.js';
import { Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { useTrial } from './use-policy.js';
import { VERDICTS } from './wording.js';

const DAY_MS = 86_400_000;
const PERIODS = { 1: 'The last day', 7: 'The last 7 days', 30: 'The last 30 days' } as Record<string, string>;
/** Few enough to be decrypted and decided while someone waits. */
const MAX_CALLS = 5000;
const NAMES_SHOWN = 3;

type Change = Replay['changes'][number];

/** The largest group first. */
function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): [Item, ...Item[]][] {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const key = JSON.stringify(keyOf(item));
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()].sort((a, b) => b.length - a.length);
}

function changeRow(calls: [Change, ...Change[]]): ReactElement {
  const [latest] = calls;
  const users = [...new Set(calls.map(({ actor }) => actor))];
  const others = users.length > NAMES_SHOWN ? ` and ${countOf(users.length - NAMES_SHOWN, 'other')}` : '';
  const chips = (
    <>
      <StatusChip {...VERDICTS[latest.before]} />
      <ArrowIcon titleAccess="becomes" fontSize="inherit" color="action" />
      <StatusChip {...VERDICTS[latest.after]} />
    </>
  );
  return (
    <Row
      key={latest.id}
      title={
        <>
          <Literal>{subjectOf(latest)}</Literal> on {latest.server}
        </>
      }
      chips={chips}
    >
      {countOf(calls.length, 'call')} by {revealHidden(users.slice(0, NAMES_SHOWN).join(', '))}
      {others}.{' '}
      {latest.rules.length > 0 ? `Decided by ${latest.rules.join(', ')}.` : 'No rule would allow it.'}{' '}
      <Link component={LinkBase} to={callPath(latest)} underline="always">
        See the latest
      </Link>
    </Row>
  );
}

function Result({ replay: { replayed, limited, changes, unjudged } }: { replay: Replay }): ReactElement {
  if (replayed === 0)
    return (
      <Typography color="textSecondary">
        No calls are on record for that time, so there is nothing to compare.
      </Typography>
    );
  return (
    <>
      <Typography>
        Of the {limited && 'newest '}
        {countOf(replayed, 'call')} in that time, {changes.length || 'none'} would now be decided differently.
      </Typography>
      <Rows
        items={grouped(changes, (call) => [
          call.server,
          subjectOf(call),
          call.before,
          call.after,
          call.rules,
        ])}
      >
        {changeRow}
      </Rows>
      {unjudged.length > 0 && (
        <Alert severity="warning">
          {grouped(unjudged, ({ reason }) => reason)
            .slice(0, 10)
            .map((calls) => (
              <Box key={calls[0].id}>
                {countOf(calls.length, 'call')} could not be judged: {revealHidden(calls[0].reason)}.
              </Box>
            ))}
        </Alert>
      )}
    </>
  );
}

export function ReplaySection({ text }: { text: string }): ReactElement {
  const [days, setDays] = useState('7');
  const [now] = useState(Date.now);
  const since = new Date(now - Number(days) * DAY_MS).toISOString();
  const { data, error, isPending } = useTrial<Replay>('policy/replay', {
    draft: { text },
    since,
    limit: MAX_CALLS,
  });
  const period = (
    <Box sx={{ flex: 'none', width: 168 }}>
      <SelectField name="since" label="Calls of" choices={PERIODS} value={days} onChange={setDays} />
    </Box>
  );
  return (
    <Section title="Past calls" action={period}>
      <LoadState error={error} isPending={isPending} />
      {data && <Result replay={data} />}
      <Typography variant="body2" color="textSecondary">
        They are judged with today’s groups and scores. Rate limits are left out.
      </Typography>
    </Section>
  );
}
