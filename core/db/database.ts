import { randomUUID } from 'node:crypto';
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
  readonly connection: pg.ClientConfig;
  /** New for each run. Its connections go by this name, so that it can tell its own changes from others'. */
  readonly runId: string;
  readonly name: string;
  /** Whether other gateways may be using it, which is so for any but the embedded one. */
  readonly isShared: boolean;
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
  const runId = randomUUID();
  const name = `gatehouse ${runId}`;
  const settings = { ...connection, application_name: name, connectionTimeoutMillis: CONNECT_DEADLINE_MS };
  await withClient(settings, (client) =>
    prepare(client).catch((error: unknown) => {
      if (error instanceof OperatorError) throw error;
      throw new OperatorError(`Cannot set up the database at ${placeOf(client)}: ${messageOf(error)}.`);
    }),
  );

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
    connection: settings,
    runId,
    name,
    isShared: connection.connectionString !== undefined,
    async close() {
      await settlesWithin(
        prisma.$disconnect().then(() => pool.end()),
        CONNECT_DEADLINE_MS,
      );
    },
  };
}

/** One connection, for work that may take longer than a query of the pool may. */
export async function withClient<T>(
  connection: pg.ClientConfig,
  work: (client: pg.Client) => Promise<T>,
): Promise<T> {
  const client = clientFor({ connectionTimeoutMillis: CONNECT_DEADLINE_MS, keepAlive: true, ...connection });
  client.on('error', () => undefined);
  await client.connect().catch((error: unknown) => {
    throw new OperatorError(
      `Cannot reach the PostgreSQL database at ${placeOf(client)} (${messageOf(error)}); check DATABASE_URL and that the server is running.`,
    );
  });
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

function placeOf({ host, port }: pg.Client): string {
  return `${host}:${port}`;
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
