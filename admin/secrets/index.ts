import SecretsIcon from '@mui/icons-material/KeyOutlined';
import { page, type Area } from '../app/area.js';
import { ADMINS } from '../app/roles.js';

export const secrets: Area = {
  name: 'secrets',
  label: 'Secrets',
  icon: SecretsIcon,
  audience: ADMINS,
  pages: { '': page(() => import('./secrets-page.js'), 'SecretsPage') },
};
