import type { GetListParams, GetListResult, RaRecord } from 'react-admin';
import type { Alert, Approval, ServerStatus } from '../../core/model/api.js';
import type { CatalogPage } from '../../core/model/catalog.js';
import { listCalls, listEvents } from '../calls/endpoints.js';
import { request, withQuery } from './request.js';

/** How a list of the API is read for react-admin. Single records and changes go through `useRead` and `useSend`. */
export interface Endpoint {
  list(params: GetListParams): Promise<GetListResult>;
}

/** The API and the address bar both know a server by its name. */
function keyedByName(server: ServerStatus): ServerStatus {
  return { ...server, id: server.name };
}

/** For lists that the API gives whole. */
function pageOf(all: readonly RaRecord[], { pagination }: GetListParams): GetListResult {
  const { page = 1, perPage = all.length } = pagination ?? {};
  return { data: all.slice((page - 1) * perPage, page * perPage), total: all.length };
}

const servers: Endpoint = {
  async list() {
    const all = await request<ServerStatus[]>('GET', 'servers');
    return { data: all.map(keyedByName), total: all.length };
  },
};

const catalog: Endpoint = {
  async list({ filter, pagination }) {
    const { page = 1, perPage: limit = 25 } = pagination ?? {};
    const query = { ...filter, limit, offset: (page - 1) * limit };
    const { entries, total } = await request<CatalogPage>('GET', withQuery('catalog/entries', query));
    return { data: [...entries], total };
  },
};

const approvals: Endpoint = {
  list: async (params) => pageOf(await request<Approval[]>('GET', 'approvals'), params),
};

const alerts: Endpoint = {
  async list(params) {
    const query = new URLSearchParams({ status: params.filter?.status ?? 'open' });
    return pageOf((await request<Alert[]>('GET', `alerts?${query}`)).toReversed(), params);
  },
};

export const ENDPOINTS: Readonly<Record<string, Endpoint>> = {
  servers,
  catalog,
  calls: { list: listCalls },
  events: { list: listEvents },
  approvals,
  alerts,
};
