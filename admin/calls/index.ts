import CallsIcon from '@mui/icons-material/SwapHoriz';
import type { ResourceProps } from 'react-admin';
import { CallList } from './call-list.js';
import { CallDetailsPage } from './call-page.js';

export const calls: ResourceProps = {
  name: 'calls',
  options: { label: 'Calls' },
  icon: CallsIcon,
  list: CallList,
  show: CallDetailsPage,
};
