import PolicyIcon from '@mui/icons-material/PolicyOutlined';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const policy: Area = {
  name: 'policy',
  label: 'Policy',
  icon: PolicyIcon,
  audience: READERS,
  pages: {
    '': page(() => import('./rules-page.js'), 'RulesPage'),
    versions: page(() => import('./version-list.js'), 'VersionList'),
    'versions/:version': page(() => import('./version-page.js'), 'VersionPage'),
    explain: page(() => import('./explain-page.js'), 'ExplainPage'),
  },
};
