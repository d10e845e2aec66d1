import type { DataProvider, GetListParams, GetListResult, RaRecord } from 'react-admin';
import type { CallPage, CallRecord, ServerStatus } from '../../core/model/api.js';
import { request } from './request.js';

/** How one resource of the API looks to react-admin. */
interface Reader {
  list(params: GetListParams): Promise<GetListResult>;
  one(encodedId: string): Promise<RaRecord>;
}

/** The API and the address bar both know a server by its name. */
function keyedByName(server: ServerStatus): ServerStatus {
  return { ...server, id: server.name };
}

const servers: Reader = {
  async list() {
    const all = await request<ServerStatus[]>('GET', 'servers');
    return { data: all.map(keyedByName), total: all.length };
  },
  one: async (name) => keyedByName(await request<ServerStatus>('GET', `servers/${name}`)),
};

const calls: Reader = {
  async list({ filter, pagination, meta }) {
    const asked = Object.entries<string | number | null | undefined>({
      ...filter,
      limit: pagination?.perPage,
      cursor: meta?.cursor,
    })
      .map(([key, value]) => [key, String(value ?? '').trim()])
      .filter(([, value]) => value !== '');
    const { calls, nextCursor } = await request<CallPage>('GET', `calls?${new URLSearchParams(asked)}`);
    return { data: [...calls], pageInfo: { hasNextPage: nextCursor !== null }, meta: { nextCursor } };
  },
  one: (id) => request<CallRecord>('GET', `calls/${id}`),
};

function readerOf(resource: string): Reader {
  const reader = { servers, calls }[resource];
  if (reader === undefined) throw new Error(`The console has no resource named ${resource}.`);
  return reader;
}

function unsupported(resource: string): Promise<never> {
  return Promise.reject(new Error(`The console can only list and show ${resource}.`));
}

export const dataProvider: DataProvider = {
  getList: (resource, params) => readerOf(resource).list(params),
  getOne: async <Result extends RaRecord>(resource: string, { id }: { id: Result['id'] }) => ({
    data: (await readerOf(resource).one(encodeURIComponent(id))) as Result,
  }),
  getMany: unsupported,
  getManyReference: unsupported,
  create: unsupported,
  update: unsupported,
  updateMany: unsupported,
  delete: unsupported,
  deleteMany: unsupported,
};
