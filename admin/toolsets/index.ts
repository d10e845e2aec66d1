import ToolsetsIcon from '@mui/icons-material/HandymanOutlined';
import { page, type Area } from '../app/area.js';
import { ADMINS, READERS } from '../app/roles.js';

export const toolsets: Area = {
  name: 'toolsets',
  label: 'Toolsets',
  icon: ToolsetsIcon,
  audience: READERS,
  pages: {
    '': page(() => import('./toolset-list.js'), 'ToolsetList'),
    add: page(() => import('./toolset-form.js'), 'AddToolset', ADMINS),
    ':name/show': page(() => import('./toolset-page.js'), 'ToolsetPage'),
    ':name/edit': page(() => import('./toolset-form.js'), 'EditToolset', ADMINS),
  },
};
