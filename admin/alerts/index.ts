import AlertsIcon from '@mui/icons-material/NotificationsOutlined';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const alerts: Area = {
  name: 'alerts',
  label: 'Alerts',
  icon: AlertsIcon,
  audience: READERS,
  waiting: 'alerts',
  pages: {
    '': page(() => import('./alert-list.js'), 'AlertList'),
    ':id': page(() => import('./alert-page.js'), 'AlertPage'),
  },
};
