import type { PlannedSecret, PlannedServer } from '../../model/client-configs.js';
import type { Draft } from './draft.js';

/** A draft as it may be shown, with each secret's state in place of its value. */
export function planned(
  { secrets, ...draft }: Draft,
  action: PlannedServer['action'] = 'add',
  isStored: (name: string) => boolean = () => false,
): PlannedServer {
  const stateOf = (name: string, value: string | null): PlannedSecret['state'] => {
    if (isStored(name)) return 'stored';
    return value === null ? 'missing' : 'found';
  };
  return {
    ...draft,
    action,
    secrets: Object.entries(secrets).map(([name, value]) => ({ name, state: stateOf(name, value) })),
  };
}

/** Grants the hosts that a server is known to need. */
export function withHostsAllowed(draft: Draft): Draft {
  const egress = draft.network?.hosts ?? [];
  return egress.length === 0 ? draft : { ...draft, entry: { ...draft.entry, egress } };
}
