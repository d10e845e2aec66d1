import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { ServerStatus } from '../../core/model/api.js';
import type { SnapshotChanges } from '../../core/model/scan.js';
import { EventsSection } from '../audit/events-section.js';
import { Fact, Facts } from '../components/facts.js';
import { Literal } from '../components/literal.js';
import { RelativeTime } from '../components/relative-time.js';
import { Section } from '../components/section.js';
import { useScan } from './use-scan.js';

function LatestChange({
  changes: { from, to, tools, prompts, instructions },
}: {
  changes: SnapshotChanges;
}): ReactElement {
  const lists = {
    'New tools': tools.added,
    'Changed tools': tools.changed,
    'Tools gone': tools.removed,
    'New prompts': prompts.added,
    'Changed prompts': prompts.changed,
    'Prompts gone': prompts.removed,
  };
  return (
    <Section title="Latest change in what it lists">
      <Typography color="textSecondary">
        Seen <RelativeTime iso={to.takenAt} />
        {from.version !== to.version && (
          <>
            , from version <Literal>{`${from.version} to ${to.version}`}</Literal>
          </>
        )}
        .
      </Typography>
      <Facts>
        {Object.entries(lists).map(([label, names]) => (
          <Fact key={label} label={label}>
            {names.length > 0 && <Literal>{names.join(', ')}</Literal>}
          </Fact>
        ))}
        <Fact label="Instructions">{instructions && 'Changed'}</Fact>
      </Facts>
    </Section>
  );
}

export function HistoryTab({ server }: { server: ServerStatus }): ReactElement {
  const changes = useScan(server.name).data?.changes;
  return (
    <>
      {changes && <LatestChange changes={changes} />}
      <EventsSection title="History" filter={{ server: server.name }} />
    </>
  );
}
