import AuditIcon from '@mui/icons-material/ReceiptLongOutlined';
import { page, type Area } from '../app/area.js';
import { READERS } from '../app/roles.js';

export const calls: Area = {
  name: 'calls',
  label: 'Audit',
  icon: AuditIcon,
  audience: READERS,
  pages: {
    '': page(() => import('./call-list.js'), 'CallList'),
    ':id/show': page(() => import('./call-page.js'), 'CallDetailsPage'),
    session: page(() => import('./session-page.js'), 'SessionPage'),
    events: page(() => import('../audit/event-list.js'), 'EventList'),
    log: page(() => import('../audit/log-page.js'), 'LogPage'),
  },
};
