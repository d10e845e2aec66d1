import OverviewIcon from '@mui/icons-material/SpaceDashboardOutlined';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const overview: Area = {
  name: 'overview',
  label: 'Overview',
  icon: OverviewIcon,
  audience: READERS,
  pages: { '': page(() => import('./overview-page.js'), 'OverviewPage') },
};
