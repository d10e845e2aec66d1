import CallsIcon from '@mui/icons-material/SwapHoriz';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const calls: Area = {
  name: 'calls',
  label: 'Calls',
  icon: CallsIcon,
  audience: READERS,
  pages: {
    '': page(() => import('./call-list.js'), 'CallList'),
    ':id/show': page(() => import('./call-page.js'), 'CallDetailsPage'),
  },
};
