import { useGetIdentity } from 'react-admin';
import type { Role } from '../../core/model/api.js';

/** Holders of one of these roles, or anyone who is signed in. */
export type Audience = readonly Role[] | 'everyone';

export const ADMINS: Audience = ['admin'];
export const READERS: Audience = ['admin', 'auditor'];

/** Undefined until the gateway has said. */
export function useRoles(): readonly Role[] | undefined {
  return useGetIdentity().identity?.roles;
}

export function admits(audience: Audience, roles: readonly Role[] = []): boolean {
  return audience === 'everyone' || audience.some((role) => roles.includes(role));
}

/** This only spares people a control that would fail. The gateway checks roles itself. */
export function useIsAmong(audience: Audience): boolean {
  return admits(audience, useRoles());
}
