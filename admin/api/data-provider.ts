import type { DataProvider, RaRecord, UpdateParams } from 'react-admin';
import { ENDPOINTS } from './endpoints.js';

function unsupported(resource: string): Promise<never> {
  return Promise.reject(new Error(`The console cannot do that with ${resource}.`));
}

export const dataProvider: DataProvider = {
  getList: (resource, params) => ENDPOINTS[resource]?.list?.(params) ?? unsupported(resource),
  async getOne<Result extends RaRecord>(resource: string, { id }: { id: Result['id'] }) {
    const record = ENDPOINTS[resource]?.one?.(encodeURIComponent(id)) ?? unsupported(resource);
    return { data: (await record) as Result };
  },
  async update<Result extends RaRecord>(resource: string, { id, data }: UpdateParams) {
    const record = ENDPOINTS[resource]?.change?.(encodeURIComponent(id), data) ?? unsupported(resource);
    return { data: (await record) as Result };
  },
  getMany: unsupported,
  getManyReference: unsupported,
  create: unsupported,
  updateMany: unsupported,
  delete: unsupported,
  deleteMany: unsupported,
};
