import type { GetListParams, GetListResult, RaRecord } from 'react-admin';
import type { EventPage } from '../../core/model/audit.js';
import type { CallPage } from '../../core/model/calls.js';
import { request, withQuery } from '../api/request.js';

function pageAt<Page>(path: string, { filter, pagination, meta }: GetListParams): Promise<Page> {
  return request<Page>(
    'GET',
    withQuery(path, { ...filter, limit: pagination?.perPage, cursor: meta?.cursor }),
  );
}

function listed(data: RaRecord[], meta: Omit<CallPage, 'calls'>): GetListResult {
  return { data, pageInfo: { hasNextPage: meta.nextCursor !== null }, meta };
}

export async function listCalls(params: GetListParams): Promise<GetListResult> {
  const { calls, ...paging } = await pageAt<CallPage>('calls', params);
  return listed([...calls], paging);
}

export async function listEvents(params: GetListParams): Promise<GetListResult> {
  const { events, ...paging } = await pageAt<EventPage>('audit/events', params);
  return listed(
    events.map((event) => ({ ...event, id: event.position })),
    paging,
  );
}
