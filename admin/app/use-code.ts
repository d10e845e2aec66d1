import { useQuery } from '@tanstack/react-query';
import { QUERY_OPTIONS } from '../api/query-options.js';
import type { Reading } from '../api/use-read.js';

/** Code that is fetched when it is first needed. With Suspense, React would hold each page back for 300 ms. */
export function useCode<Code extends object>(name: string, load: () => Promise<Code>): Reading<Code> {
  const { data, error, isPending } = useQuery({
    ...QUERY_OPTIONS,
    queryKey: ['code', name],
    queryFn: load,
    staleTime: 'static',
    gcTime: Infinity,
    structuralSharing: false,
  });
  return { data, error, isPending };
}
