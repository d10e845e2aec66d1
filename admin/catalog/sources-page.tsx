import { Button, Typography } from '@mui/material';
import { useState, type ReactElement } from 'react';
import type { CatalogRun, CatalogSourceStatus } from '../../core/model/catalog.js';
import { request } from '../api/request.js';
import { useRead } from '../api/use-read.js';
import { useSend } from '../api/use-send.js';
import { ADMINS, useIsAmong } from '../app/roles.js';
import { ConfirmDialog } from '../components/confirm-dialog.js';
import { countOf } from '../components/count.js';
import { Field } from '../components/form.js';
import { Literal } from '../components/literal.js';
import { LoadState } from '../components/load-state.js';
import { ManagedNotice } from '../components/managed-notice.js';
import { Row, Rows } from '../components/rows.js';
import { Columns, Section } from '../components/section.js';
import { StatusChip } from '../components/status-chip.js';
import { numberOf } from '../components/typed-number.js';
import { CatalogPage } from './catalog-page.js';
import { isUnderWay, RunRow } from './run-row.js';

const WATCH_MS = 1000;

function CrawlDialog({
  source: { key, url },
  onClose,
}: {
  source: CatalogSourceStatus;
  onClose: () => void;
}): ReactElement {
  const [limit, setLimit] = useState('');
  const { send, isPending, error } = useSend(
    () => request('POST', 'catalog/crawls', { sources: [key], maxRecords: numberOf(limit) }),
    onClose,
  );
  return (
    <ConfirmDialog
      title={`Crawl ${key}`}
      verb="Start the crawl"
      onConfirm={send}
      {...{ onClose, isPending, error }}
    >
      <Typography>
        The gateway reads <Literal>{url ?? ''}</Literal>, and goes on from where its last crawl stopped.
      </Typography>
      <Field
        name="maxRecords"
        label="At most so many records"
        helperText="Left empty, the config file’s limit holds."
        value={limit}
        onChange={setLimit}
      />
    </ConfirmDialog>
  );
}

export function SourcesPage(): ReactElement {
  const isAdmin = useIsAmong(ADMINS);
  const [chosen, setChosen] = useState<CatalogSourceStatus | null>(null);
  const sources = useRead<CatalogSourceStatus[]>('catalog/sources', { live: true });
  const runs = useRead<CatalogRun[]>('catalog/runs', { live: WATCH_MS });
  const isBusy = runs.data?.some((run) => run.trigger !== 'upload' && isUnderWay(run));
  return (
    <CatalogPage>
      <Columns>
        <Section title="Sources">
          <LoadState {...sources} />
          <Rows items={sources.data ?? []}>
            {(source) => (
              <Row
                key={source.key}
                title={source.key}
                chips={<StatusChip label={countOf(source.servers, 'server')} tone="neutral" />}
                actions={
                  isAdmin &&
                  source.refusal === null &&
                  source.url !== null && (
                    <Button
                      size="small"
                      aria-label={`Crawl ${source.key}`}
                      disabled={isBusy}
                      onClick={() => setChosen(source)}
                    >
                      Crawl
                    </Button>
                  )
                }
              >
                {source.url === null ? 'Known from imported files.' : <Literal>{source.url}</Literal>}
                <div>{source.refusal}</div>
              </Row>
            )}
          </Rows>
          <ManagedNotice what="The list of sources" />
        </Section>
        <Section title="Crawls">
          <LoadState {...runs} />
          {runs.data && (
            <Rows
              items={runs.data}
              empty={
                <Typography color="textSecondary">
                  None has run yet. One that you start can be watched here.
                </Typography>
              }
            >
              {(run) => <RunRow key={run.id} run={run} />}
            </Rows>
          )}
        </Section>
      </Columns>
      {chosen && <CrawlDialog source={chosen} onClose={() => setChosen(null)} />}
    </CatalogPage>
  );
}
