import type { FastifyInstance } from 'fastify';
import type pg from 'pg';
import { withDeadline } from '../../core/async/deadline.js';
import type { Replicas } from '../replicas/replicas.js';

const CHECK_DEADLINE_MS = 2000;

export function healthRoutes(
  app: FastifyInstance,
  pool: pg.Pool,
  replicas: Pick<Replicas, 'isLeaving' | 'isCurrent'>,
): void {
  // These need no token, so however many ask at once, the database is asked once.
  let checking: Promise<boolean> | undefined;
  const canRecord = (): Promise<boolean> =>
    (checking ??= withDeadline(
      pool.query<{ transaction_read_only: string }>('SHOW transaction_read_only'),
      CHECK_DEADLINE_MS,
      '',
    )
      .then(
        ({ rows }) => rows[0]?.transaction_read_only === 'off',
        () => false,
      )
      .finally(() => (checking = undefined)));

  app.get('/healthz', () => ({ status: 'alive' }));
  app.get('/readyz', async (_request, reply) => {
    if (replicas.isLeaving) return reply.code(503).send({ status: 'shutting down' });
    const isReady = replicas.isCurrent && (await canRecord());
    return isReady ? { status: 'ready' } : reply.code(503).send({ status: 'cannot record calls' });
  });
}
