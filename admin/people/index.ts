import PeopleIcon from '@mui/icons-material/GroupOutlined';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const people: Area = {
  name: 'people',
  label: 'People',
  icon: PeopleIcon,
  audience: READERS,
  pages: {
    '': page(() => import('./user-list.js'), 'UserList'),
    'users/:id': page(() => import('./user-page.js'), 'UserPage'),
    groups: page(() => import('./groups-page.js'), 'GroupsPage'),
    roles: page(() => import('./roles-page.js'), 'RolesPage'),
    tokens: page(() => import('./tokens-page.js'), 'TokensPage'),
  },
};
