import { useUpdate } from 'react-admin';
import type { Changes } from './endpoints.js';
import { QUERY_OPTIONS } from './query-options.js';

interface Changer<Change> {
  readonly send: (change: Change) => void;
  readonly isPending: boolean;
  readonly error: Error | null;
}

/** The page shows a change only once the gateway has made it. A failed one is never sent again by itself. */
export function useChange<Name extends keyof Changes>(resource: Name, id: string): Changer<Changes[Name]> {
  const [update, { isPending, error }] = useUpdate(undefined, undefined, {
    ...QUERY_OPTIONS,
    mutationMode: 'pessimistic',
  });
  return { send: (data) => void update(resource, { id, data }), isPending, error };
}
