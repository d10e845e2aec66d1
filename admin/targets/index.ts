import TargetsIcon from '@mui/icons-material/OutboxOutlined';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const targets: Area = {
  name: 'targets',
  label: 'Targets',
  icon: TargetsIcon,
  audience: READERS,
  pages: { '': page(() => import('./targets-page.js'), 'TargetsPage') },
};
