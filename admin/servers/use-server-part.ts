import { useGetOne } from 'react-admin';
import type { PartRecord, ServerParts } from '../api/endpoints.js';
import { LIVE_QUERY_OPTIONS } from '../api/query-options.js';

interface Reading<Value> {
  /** Undefined until it has been read. */
  readonly value: Value | undefined;
  readonly error: Error | null;
  readonly isPending: boolean;
}

export function useServerPart<Part extends keyof ServerParts>(
  name: string,
  part: Part,
): Reading<ServerParts[Part]> {
  const { data, error, isPending } = useGetOne<PartRecord<Part>>(part, { id: name }, LIVE_QUERY_OPTIONS);
  return { value: data?.value, error, isPending };
}
