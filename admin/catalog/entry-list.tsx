import { Box, Button, Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable, ListBase, useListContext } from 'react-admin';
import type { CatalogSummary } from '../../core/model/catalog.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { countOf } from '../components/count.js';
import { EmptyState } from '../components/empty-state.js';
import { revealHidden } from '../components/hidden-characters.js';
import { LinkButton } from '../components/link-button.js';
import { Paging } from '../components/paging.js';
import { Records } from '../components/records.js';
import { RowLink } from '../components/row-link.js';
import { StatusChip } from '../components/status-chip.js';
import { SafetyFigure } from '../servers/score.js';
import { START_OUTCOMES } from '../servers/scan-wording.js';
import { CatalogPage } from './catalog-page.js';
import { EntryFilters } from './entry-filters.js';
import { bandOf, STATUSES, titleOf } from './wording.js';

const PER_PAGE = 25;
const TYPING_PAUSE_MS = 250;

const Column = DataTable.Col<CatalogSummary>;

function pathOf({ id }: CatalogSummary): string {
  return `/catalog/entries/${encodeURIComponent(id)}`;
}

function statusChip({ status }: CatalogSummary): ReactElement | null {
  return status === 'active' ? null : <StatusChip {...STATUSES[status]} />;
}

function testChip({ startTest }: CatalogSummary): ReactElement | null {
  return startTest && <StatusChip {...START_OUTCOMES[startTest]} />;
}

function nameCell(entry: CatalogSummary): ReactElement {
  return (
    <Box sx={{ display: 'grid' }}>
      <Typography noWrap>
        <RowLink to={pathOf(entry)}>{titleOf(entry)}</RowLink> {statusChip(entry)}
      </Typography>
      <Typography noWrap variant="body2" color="textSecondary">
        {revealHidden(entry.description)}
      </Typography>
    </Box>
  );
}

function safetyCell(entry: CatalogSummary): ReactElement {
  return <SafetyFigure score={entry.safety} band={bandOf(entry)} />;
}

function compact(entry: CatalogSummary): ReactElement {
  return (
    <Stack sx={{ gap: 0.5 }}>
      <Stack direction="row" sx={{ justifyContent: 'space-between', gap: 1 }}>
        <Typography noWrap sx={{ fontWeight: 600 }}>
          {titleOf(entry)}
        </Typography>
        {safetyCell(entry)}
      </Stack>
      <Typography noWrap variant="body2" color="textSecondary">
        {revealHidden(entry.description)}
      </Typography>
      <Typography variant="body2" color="textSecondary">
        {statusChip(entry)} {testChip(entry)} {entry.quality !== null && `Quality ${entry.quality} · `}
        {entry.sources.join(', ')}
      </Typography>
    </Stack>
  );
}

function Results(): ReactElement {
  const { filterValues, setFilters, total } = useListContext();
  const empty = Object.keys(filterValues).some((key) => key !== 'sort') ? (
    <EmptyState
      title="No server matches"
      action={<Button onClick={() => setFilters({})}>Clear filters</Button>}
    >
      Try fewer words or filters. The catalog holds only what has been crawled.
    </EmptyState>
  ) : (
    <EmptyState
      title="The catalog is empty"
      action={<LinkButton to="/catalog/sources">See its sources</LinkButton>}
    >
      Crawl a registry to fill it. Each server is scored from its metadata, and none is run.
    </EmptyState>
  );
  return (
    <>
      <Typography role="status" variant="body2" color="textSecondary" sx={{ mb: -1.5 }}>
        {total ? countOf(total, 'server') : ''}
      </Typography>
      <Records pathOf={pathOf} compact={compact} empty={empty}>
        <Column label="Server" render={nameCell} sx={{ width: '48%' }} />
        <Column label="Safety" render={safetyCell} />
        <Column label="Quality" align="right" render={({ quality }) => quality ?? '–'} />
        <Column label="Start test" render={(entry) => testChip(entry) ?? 'Not run'} />
        <Column label="Sources" render={({ sources }) => sources.join(', ')} />
      </Records>
    </>
  );
}

export function EntryList(): ReactElement {
  return (
    <ListBase perPage={PER_PAGE} debounce={TYPING_PAUSE_MS} queryOptions={QUERY_OPTIONS} storeKey={false}>
      <CatalogPage>
        <EntryFilters />
        <Results />
        <Paging />
      </CatalogPage>
    </ListBase>
  );
}
