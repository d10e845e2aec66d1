import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import { Page } from '../../components/page.js';
import { Segments } from '../../components/segments.js';
import { useSearchParam } from '../../components/use-search-param.js';
import { FromCatalog } from './from-catalog.js';
import { FromConfig } from './from-config.js';
import { FromPackage, FromUrl } from './from-source.js';

const WAYS = {
  catalog: { label: 'Catalog', Body: FromCatalog },
  package: { label: 'Package', Body: FromPackage },
  url: { label: 'URL', Body: FromUrl },
  config: { label: 'Client config', Body: FromConfig },
};

export function AddPage(): ReactElement {
  const [from, setFrom] = useSearchParam('from');
  const way = (Object.keys(WAYS) as (keyof typeof WAYS)[]).find((id) => id === from) ?? 'package';
  const { Body } = WAYS[way];
  return (
    <Page
      title="Add a server"
      parent={{ label: 'Servers', to: '/servers' }}
      summary="You see its scores, its review and its tools before any client can reach it."
    >
      <Segments label="Add it from" choices={WAYS} value={way} onChange={setFrom} />
      <Box sx={{ display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)', gap: 2.5, maxWidth: 820 }}>
        <Body />
      </Box>
    </Page>
  );
}
