import type { DataProvider } from 'react-admin';
import { ENDPOINTS } from './endpoints.js';

function unsupported(resource: string): Promise<never> {
  return Promise.reject(new Error(`The console cannot do that with ${resource}.`));
}

export const dataProvider: DataProvider = {
  getList: (resource, params) => ENDPOINTS[resource]?.list(params) ?? unsupported(resource),
  getOne: unsupported,
  update: unsupported,
  getMany: unsupported,
  getManyReference: unsupported,
  create: unsupported,
  updateMany: unsupported,
  delete: unsupported,
  deleteMany: unsupported,
};
