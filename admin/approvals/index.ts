import ApprovalsIcon from '@mui/icons-material/HowToRegOutlined';
import { page, type Area } from '../app/area.js';

export const approvals: Area = {
  name: 'approvals',
  label: 'Approvals',
  icon: ApprovalsIcon,
  audience: 'everyone',
  waiting: 'approvals',
  pages: {
    '': page(() => import('./approval-list.js'), 'ApprovalList'),
    ':id': page(() => import('./approval-page.js'), 'ApprovalPage'),
  },
};
