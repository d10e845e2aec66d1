import ServersIcon from '@mui/icons-material/DnsOutlined';
import { page, type Area } from '../app/area.js';
import { ADMINS, READERS } from '../app/roles.js';

export const servers: Area = {
  name: 'servers',
  label: 'Servers',
  icon: ServersIcon,
  audience: READERS,
  pages: {
    '': page(() => import('./server-list.js'), 'ServerList'),
    add: page(() => import('./add/add-page.js'), 'AddPage', ADMINS),
    ':id/:tab?': page(() => import('./server-page.js'), 'ServerPage'),
  },
};
