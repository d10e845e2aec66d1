import AlertsIcon from '@mui/icons-material/NotificationsOutlined';
import { reactRouterProvider, type ResourceProps } from 'react-admin';
import { AlertList } from './alert-list.js';
import { AlertPage } from './alert-page.js';

const { Route } = reactRouterProvider;

export const alerts: ResourceProps = {
  name: 'alerts',
  options: { label: 'Alerts' },
  icon: AlertsIcon,
  list: AlertList,
  // The gateway's links end in the id, without react-admin's `/show`.
  children: <Route path=":id" element={<AlertPage />} />,
};
