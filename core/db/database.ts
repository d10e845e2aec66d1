import { PrismaPg } from '@prisma/adapter-pg';
import pg from 'pg';
import type { Logger } from 'pino';
import { settlesWithin } from '../async/deadline.js';
import { InputError, messageOf, OperatorError } from '../model/errors.js';
import { PrismaClient } from './generated/client.js';
import { migrate } from './migrate.js';

const CONNECT_DEADLINE_MS = 5000;
const QUERY_DEADLINE_MS = 10_000;
const POOL_SIZE = 10;

/** Prisma for everyday queries and `pg` for the hot path, over one pool. */
export interface Database {
  readonly pool: pg.Pool;
  readonly prisma: PrismaClient;
  close(): Promise<void>;
}

type Prepare = (client: pg.ClientBase) => Promise<unknown>;

export function connectionFromUrl(url: string): pg.ClientConfig {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw new InputError('DATABASE_URL must look like postgresql://USER:PASSWORD@HOST:5432/DATABASE.');
  }
  return { connectionString: url };
}

/** Connects, and runs `prepare` first: by default, the migrations. */
export async function openDatabase(
  connection: pg.ClientConfig,
  log: Logger,
  prepare: Prepare = migrate,
): Promise<Database> {
  const settings = {
    ...connection,
    application_name: 'gatehouse',
    connectionTimeoutMillis: CONNECT_DEADLINE_MS,
  };
  await prepareSchema(settings, prepare);

  const pool = new pg.Pool({
    ...settings,
    max: POOL_SIZE,
    keepAlive: true,
    query_timeout: QUERY_DEADLINE_MS,
  });
  // Without listeners, a server that shuts down would crash this process.
  pool.on('error', (error) => log.warn(`Lost a database connection: ${error.message}`));
  pool.on('connect', (client) => client.on('error', () => undefined));
  const prisma = new PrismaClient({ adapter: new PrismaPg(pool), errorFormat: 'minimal' });
  return {
    pool,
    prisma,
    async close() {
      await settlesWithin(
        prisma.$disconnect().then(() => pool.end()),
        CONNECT_DEADLINE_MS,
      );
    },
  };
}

async function prepareSchema(settings: pg.ClientConfig, prepare: Prepare): Promise<void> {
  const client = clientFor(settings);
  const place = `${client.host}:${client.port}`;
  client.on('error', () => undefined);
  await client.connect().catch((error: unknown) => {
    throw new OperatorError(
      `Cannot reach the PostgreSQL database at ${place} (${messageOf(error)}); check DATABASE_URL and that the server is running.`,
    );
  });
  try {
    await prepare(client);
  } catch (error) {
    if (error instanceof OperatorError) throw error;
    throw new OperatorError(`Cannot set up the database at ${place}: ${messageOf(error)}.`);
  } finally {
    await client.end();
  }
}

function clientFor(settings: pg.ClientConfig): pg.Client {
  try {
    return new pg.Client(settings);
  } catch {
    // The parser's own error repeats the URL, password included.
    throw new InputError(
      'DATABASE_URL is not a valid URL; percent-encode special characters in its password.',
    );
  }
}
