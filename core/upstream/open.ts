import { untilAborted } from '../async/deadline.js';
import { type Address, dial, type DialOptions } from './dial.js';
import { UpstreamError } from './errors.js';
import type { Opened } from './instance.js';
import { readListing } from './listing.js';

/** Dials a server and reads its lists, all within `timeoutMs`. */
export async function openAndList(
  address: Address,
  options: DialOptions,
  timeoutMs: number,
): Promise<Opened> {
  options.signal.throwIfAborted();
  const attempt = new AbortController();
  const stop = (): void => attempt.abort(options.signal.reason);
  const late = new UpstreamError('timeout', `did not start within ${Math.round(timeoutMs / 100) / 10} s`);
  const timer = setTimeout(() => attempt.abort(late), timeoutMs);
  options.signal.addEventListener('abort', stop);
  try {
    const connection = await dial(address, { ...options, signal: attempt.signal });
    const listing = await untilAborted(readListing(connection), attempt.signal).catch(
      async (error: unknown) => {
        await connection.close();
        throw error;
      },
    );
    return { connection, listing };
  } catch (error) {
    throw attempt.signal.aborted ? attempt.signal.reason : error;
  } finally {
    clearTimeout(timer);
    options.signal.removeEventListener('abort', stop);
  }
}
