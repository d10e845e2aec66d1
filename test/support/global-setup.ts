import { startDatabaseServer } from './database.js';

/** One PostgreSQL for the whole run. Each test that needs a database makes its own in it. */
export default async function setup() {
  const server = await startDatabaseServer();
  process.env.TEST_DATABASE_HOST = server.host;
  return server.stop;
}
