import ServersIcon from '@mui/icons-material/DnsOutlined';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const servers: Area = {
  name: 'servers',
  label: 'Servers',
  icon: ServersIcon,
  audience: READERS,
  pages: {
    '': page(() => import('./server-list.js'), 'ServerList'),
    ':id/show': page(() => import('./server-page.js'), 'ServerPage'),
  },
};
