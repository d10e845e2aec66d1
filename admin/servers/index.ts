import ServersIcon from '@mui/icons-material/DnsOutlined';
import type { ResourceProps } from 'react-admin';
import { ServerList } from './server-list.js';
import { ServerPage } from './server-page.js';

export const servers: ResourceProps = {
  name: 'servers',
  options: { label: 'Servers' },
  icon: ServersIcon,
  list: ServerList,
  show: ServerPage,
};
