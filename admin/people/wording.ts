import type { Role } from '../../core/model/api.js';
import type { UserRecord, UserState } from '../../core/model/identity.js';
import type { Status } from '../components/status-chip.js';

export const ROLES: Record<Role, string> = { admin: 'Admin', auditor: 'Auditor', approver: 'Approver' };

export const STATES: Record<Exclude<UserState, 'active'>, Status> = {
  disabled: { label: 'Disabled', tone: 'error' },
  unmapped: { label: 'Needs a group', tone: 'warning' },
};

export function userPath({ id }: Pick<UserRecord, 'id'>): string {
  return `/people/users/${id}`;
}
