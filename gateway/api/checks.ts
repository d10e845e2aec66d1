import type pg from 'pg';
import { checkDatabase } from '../../core/db/check.js';
import type { Keys } from '../../core/secrets/keys.js';
import { ADMINS, type ApiRoute, apiRoute } from './route.js';

export function checksRoute(pool: pg.Pool, keys: Keys): ApiRoute {
  return apiRoute({
    method: 'GET',
    path: '/checks',
    summary: 'Check the database and the keys',
    access: ADMINS,
    handle: () => Promise.all([checkDatabase(pool), keys.check()]),
  });
}
