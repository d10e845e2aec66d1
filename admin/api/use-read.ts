import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useLogoutIfAccessDenied } from 'react-admin';
import { LIVE_QUERY_OPTIONS, QUERY_OPTIONS } from './query-options.js';
import { request } from './request.js';

export interface Reading<Value> {
  /** Undefined until it has been read. */
  readonly data: Value | undefined;
  readonly error: Error | null;
  readonly isPending: boolean;
}

interface Options {
  /** Reads again every three seconds, or every so many milliseconds, while the tab is in view. */
  readonly live?: boolean | number;
  /** Keeps the last answer on screen while that of another path is read, as a search does. */
  readonly keep?: boolean;
}

/** Reads a path below `/api/v1/`, or nothing while the path is null. */
export function useRead<Value>(
  path: string | null,
  { live = false, keep = false }: Options = {},
): Reading<Value> {
  const signOutIfRefused = useLogoutIfAccessDenied();
  const { data, error, isLoading } = useQuery<Value>({
    ...QUERY_OPTIONS,
    queryKey: ['api', path],
    queryFn: () =>
      request<Value>('GET', path ?? '').catch(async (failure: unknown) => {
        await signOutIfRefused(failure);
        throw failure;
      }),
    enabled: path !== null,
    refetchInterval: live === true ? LIVE_QUERY_OPTIONS.refetchInterval : live,
    ...(keep && { placeholderData: keepPreviousData }),
  });
  return { data, error, isPending: isLoading };
}
