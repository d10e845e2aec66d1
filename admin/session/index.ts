import AccountIcon from '@mui/icons-material/PersonOutlined';
import { type Area, page } from '../app/area.js';

/** Reached from the user's name, not from the navigation. */
export const account: Area = {
  name: 'account',
  label: 'Your account',
  icon: AccountIcon,
  audience: 'everyone',
  pages: { '': page(() => import('./account-page.js'), 'AccountPage') },
};
