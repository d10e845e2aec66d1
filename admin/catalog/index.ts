import CatalogIcon from '@mui/icons-material/TravelExploreOutlined';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const catalog: Area = {
  name: 'catalog',
  label: 'Catalog',
  icon: CatalogIcon,
  audience: READERS,
  pages: {
    '': page(() => import('./entry-list.js'), 'EntryList'),
    sources: page(() => import('./sources-page.js'), 'SourcesPage'),
    'entries/:id': page(() => import('./entry-page.js'), 'EntryPage'),
  },
};
