import { Box, Button, Link } from '@mui/material';
import { useState, type ReactElement, type ReactNode } from 'react';
import { LinkBase } from 'react-admin';
import type { EventRecord } from '../../core/model/audit.js';
import { callPath } from '../calls/paths.js';
import { CodeBlock } from '../components/code-block.js';
import { revealHidden } from '../components/hidden-characters.js';
import { Literal } from '../components/literal.js';
import { Row, Rows } from '../components/rows.js';
import { StatusChip } from '../components/status-chip.js';
import { TextDiff } from '../components/text-diff.js';
import { Time } from '../components/time.js';
import { ACTIONS, linesOf, objectOf } from './wording.js';

/** Following the calls live reads them again and again. Such a run is one row. */
function runsOf(events: readonly EventRecord[], folds: boolean): { event: EventRecord; count: number }[] {
  const runs: { event: EventRecord; count: number }[] = [];
  const isListing = ({ action, callId }: EventRecord): boolean => action === 'audit.read' && callId === null;
  for (const event of events) {
    const last = runs.at(-1);
    if (folds && last && isListing(last.event) && isListing(event) && last.event.actor === event.actor)
      last.count++;
    else runs.push({ event, count: 1 });
  }
  return runs;
}

function Details({
  details: { change, before, after, ...rest },
}: Pick<EventRecord, 'details'>): ReactElement {
  const textOf = (value: unknown): string =>
    linesOf(value)
      .map((line) => `${line}\n`)
      .join('');
  const isChange = change !== undefined && Boolean(before ?? after);
  return (
    <Box sx={{ mt: 1, color: 'text.primary' }}>
      {isChange ? (
        <TextDiff before={textOf(before)} after={textOf(after)} />
      ) : (
        <CodeBlock>{revealHidden(textOf(rest)) || 'Nothing more is on record.'}</CodeBlock>
      )}
    </Box>
  );
}

function EventRow({ event, count }: { event: EventRecord; count: number }): ReactElement {
  const { position, action, actor, server, time, callId, details } = event;
  const [isOpen, setOpen] = useState(false);
  const object = objectOf(event);
  const chips = (
    <>
      {object && <Literal>{object}</Literal>}
      {count > 1 && <StatusChip label={`${count} times`} tone="neutral" />}
      <Button
        size="small"
        aria-expanded={isOpen}
        aria-label={`Details of event ${position}`}
        onClick={() => setOpen(!isOpen)}
        sx={{ ml: 'auto', my: -0.5 }}
      >
        Details
      </Button>
    </>
  );
  return (
    <Row title={ACTIONS[action] ?? action} chips={chips}>
      <Time iso={time} show="day" />, <Time iso={time} show="clock" />
      {actor && ` · by ${revealHidden(actor)}`}
      {server && ` · server ${revealHidden(server)}`}
      {callId && (
        <>
          {' · '}
          <Link component={LinkBase} to={callPath({ id: callId })} underline="always">
            the call
          </Link>
        </>
      )}
      {isOpen && <Details details={details} />}
    </Row>
  );
}

interface Props {
  readonly events: readonly EventRecord[];
  readonly empty: ReactNode;
  readonly foldsReadings?: boolean;
}

export function EventRows({ events, empty, foldsReadings = false }: Props): ReactElement {
  return (
    <Rows items={runsOf(events, foldsReadings)} empty={empty}>
      {(run) => <EventRow key={run.event.position} {...run} />}
    </Rows>
  );
}
