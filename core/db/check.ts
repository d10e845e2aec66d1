import type pg from 'pg';
import type { Check } from '../model/api.js';
import { messageOf } from '../model/errors.js';

const SETTINGS = `
  SELECT current_setting('server_version') AS version,
    current_setting('transaction_read_only') = 'off' AS writable,
    current_setting('fsync') = 'on' AND current_setting('synchronous_commit') <> 'off' AS durable`;

/** Whether a commit here can be relied on. */
export async function checkDatabase(pool: pg.Pool): Promise<Check> {
  const name = 'database';
  try {
    const [server] = (await pool.query<{ version: string; writable: boolean; durable: boolean }>(SETTINGS))
      .rows;
    if (!server?.writable) {
      return { name, ok: false, detail: 'it is read-only', remedy: 'Point DATABASE_URL at the primary.' };
    }
    if (!server.durable) {
      const remedy = 'Turn fsync and synchronous_commit on.';
      return { name, ok: false, detail: 'a power cut could lose committed records', remedy };
    }
    return { name, ok: true, detail: `PostgreSQL ${server.version}, writable, with durable commits` };
  } catch (error) {
    return {
      name,
      ok: false,
      detail: messageOf(error),
      remedy: 'Check that PostgreSQL is running and has disk space.',
    };
  }
}
