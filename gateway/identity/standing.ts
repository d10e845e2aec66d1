import type { User as Row } from '../../core/db/generated/client.js';
import { type Role, ROLES } from '../../core/model/api.js';
import type { GroupMapping } from '../../core/model/identity.js';
import type { Person } from './principal.js';

export type Standing = Pick<Person, 'groups' | 'roles' | 'state'>;

/**
 * What a user has in force. `mappings` are those that their provider's claims match, and undefined where
 * that provider is no longer trusted.
 */
export function standingOf(
  row: Pick<Row, 'groups' | 'roles' | 'disabled' | 'issuer'>,
  mappings: readonly Pick<GroupMapping, 'groups' | 'roles'>[] | undefined,
): Standing {
  const sources = [row, ...(mappings ?? [])];
  const groups = [...new Set(sources.flatMap((source) => source.groups))].sort();
  const has = (role: Role): boolean => sources.some((source) => source.roles.includes(role));
  if (row.disabled) return { state: 'disabled', groups: [], roles: [] };
  if (row.issuer !== null && (!mappings || groups.length === 0))
    return { state: 'unmapped', groups: [], roles: [] };
  return { state: 'active', groups, roles: ROLES.filter(has) };
}

export function livePerson({ id, name }: Pick<Row, 'id' | 'name'>, standing: () => Standing): Person {
  return {
    id,
    name,
    get groups() {
      return standing().groups;
    },
    get roles() {
      return standing().roles;
    },
    get state() {
      return standing().state;
    },
  };
}
