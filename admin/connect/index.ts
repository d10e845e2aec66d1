import ConnectIcon from '@mui/icons-material/CableOutlined';
import { page, type Area } from '../app/area.js';

export const connect: Area = {
  name: 'connect',
  label: 'Connect',
  icon: ConnectIcon,
  audience: 'everyone',
  pages: { '': page(() => import('./connect-page.js'), 'ConnectPage') },
};
