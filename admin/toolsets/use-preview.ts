import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ToolsetPreview, ToolsetSpec } from '../../core/model/toolsets.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { request } from '../api/request.js';
import type { Reading } from '../api/use-read.js';

/** What an entry holds, as the gateway works it out. An entry that names nothing has no preview. */
export function usePreview({ summary: _summary, ...entry }: ToolsetSpec): Reading<ToolsetPreview> {
  const enabled = entry.servers.length + entry.tools.length > 0;
  const { data, error, isLoading } = useQuery<ToolsetPreview>({
    ...QUERY_OPTIONS,
    queryKey: ['toolset-preview', entry],
    queryFn: () => request('POST', 'toolset-previews', { entry }),
    placeholderData: keepPreviousData,
    enabled,
  });
  return { data: enabled ? data : undefined, error, isPending: isLoading };
}
