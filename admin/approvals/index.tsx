import ApprovalsIcon from '@mui/icons-material/HowToRegOutlined';
import { reactRouterProvider, type ResourceProps } from 'react-admin';
import { ApprovalList } from './approval-list.js';
import { ApprovalPage } from './approval-page.js';

const { Route } = reactRouterProvider;

export const approvals: ResourceProps = {
  name: 'approvals',
  options: { label: 'Approvals' },
  icon: ApprovalsIcon,
  list: ApprovalList,
  // The gateway's links end in the id, without react-admin's `/show`.
  children: <Route path=":id" element={<ApprovalPage />} />,
};
