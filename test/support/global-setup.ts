import { rm } from 'node:fs/promises';
import { startDatabaseServer } from './database.js';
import { scratchFolder } from './gateway.js';

/** One PostgreSQL for the whole run, in which each test makes its own database, and one folder for odds and ends. */
export default async function setup() {
  const server = await startDatabaseServer();
  const scratch = await scratchFolder();
  Object.assign(process.env, { TEST_DATABASE_HOST: server.host, TEST_SCRATCH: scratch });
  return async () => {
    await server.stop();
    await rm(scratch, { recursive: true, force: true });
  };
}
