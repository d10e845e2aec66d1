import type pg from 'pg';

/** A pool, or one of its connections inside a transaction. */
export type Queryable = Pick<pg.ClientBase, 'query'>;

/** `begin` is the SQL that opens the transaction. */
export async function inTransaction<T>(
  pool: pg.Pool,
  begin: string,
  work: (client: Queryable) => Promise<T>,
): Promise<T> {
  const client = await pool.connect();
  try {
    await client.query(begin);
    const result = await work(client);
    await client.query('COMMIT');
    client.release();
    return result;
  } catch (error) {
    // Closing the connection rolls back, also where a query is still running on it.
    client.release(true);
    throw error;
  }
}
