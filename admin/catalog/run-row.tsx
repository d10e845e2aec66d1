import { LinearProgress, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { CatalogRun, ImportReport } from '../../core/model/catalog.js';
import type { SourceReport } from '../../core/model/crawl.js';
import { countOf } from '../components/count.js';
import { revealHidden } from '../components/hidden-characters.js';
import { RelativeTime } from '../components/relative-time.js';
import { Row } from '../components/rows.js';
import { StatusChip, type Status } from '../components/status-chip.js';

const PROBLEMS_SHOWN = 3;

const STATES: Record<CatalogRun['state'], Status> = {
  uploading: { label: 'Uploading', tone: 'info' },
  crawling: { label: 'Crawling', tone: 'info' },
  importing: { label: 'Importing', tone: 'info' },
  done: { label: 'Done', tone: 'success' },
  failed: { label: 'Failed', tone: 'error' },
};

const TRIGGERS: Record<CatalogRun['trigger'], string> = {
  manual: 'Crawl',
  schedule: 'Scheduled crawl',
  upload: 'Imported file',
};

const BOUNDS: Record<NonNullable<SourceReport['bound']>, string> = {
  records: 'records',
  'run-records': 'records for one run',
  requests: 'requests',
  bytes: 'size',
  time: 'time',
};

export function isUnderWay({ state }: CatalogRun): boolean {
  return state !== 'done' && state !== 'failed';
}

function readingOf({ key, records, complete, bound, problem }: SourceReport): string {
  const end = bound ? ` It stopped at the limit on ${BOUNDS[bound]}; the next crawl goes on from there.` : '';
  return `${key}: ${countOf(records, 'record')}${complete ? ', to its end' : ''}.${end} ${problem ?? ''}`;
}

function importOf({ added, changed, unchanged, removed, skipped, problems }: ImportReport): string[] {
  const counts = Object.entries({ added, changed, unchanged, skipped, ...(removed ? { removed } : {}) }).map(
    ([what, count]) => `${count.toLocaleString()} ${what}`,
  );
  return [
    `${counts.join(', ')}.`,
    ...problems.slice(0, PROBLEMS_SHOWN).map(({ row, reason }) => `Skipped ${row}: ${reason}`),
  ];
}

export function RunRow({ run }: { run: CatalogRun }): ReactElement {
  const { trigger, state, createdAt, crawl, error } = run;
  const lines = [...(crawl?.sources.map(readingOf) ?? []), ...(run.import ? importOf(run.import) : [])];
  return (
    <Row
      title={
        <>
          {TRIGGERS[trigger]}, <RelativeTime iso={createdAt} />
        </>
      }
      chips={<StatusChip {...STATES[state]} />}
    >
      {lines.map((line, index) => (
        <div key={index}>{revealHidden(line)}</div>
      ))}
      {error && (
        <Typography variant="body2" color="error">
          {revealHidden(error)}
        </Typography>
      )}
      {isUnderWay(run) && <LinearProgress aria-label={STATES[state].label} sx={{ mt: 1 }} />}
    </Row>
  );
}
