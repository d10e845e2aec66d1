import type { ServerResponse } from 'node:http';
import { TransientMap } from '../../core/async/transient-map.js';
import type { Directory } from './directory.js';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Ends the responses that are still under way when their credential stops working. */
export class OpenResponses {
  private readonly open = new TransientMap<{ readonly tokenId: string; readonly response: ServerResponse }>();

  constructor(directory: Directory) {
    directory.on('revoked', (tokenId) => {
      const open = this.open.values().filter((entry) => entry.tokenId === tokenId);
      // Sessions are closed in this same turn, and end their own streams in good order.
      setImmediate(() => {
        for (const { response } of open) if (!response.writableEnded) response.destroy();
      });
    });
  }

  /** A stream with `endsAt` ends then, and its client opens another with a fresh token. */
  add(tokenId: string, response: ServerResponse, endsAt?: number): void {
    if (response.destroyed) return;
    const key = this.open.add({ tokenId, response });
    // Its writer learns of the end only once the socket has taken it.
    const end = (): unknown =>
      response.headersSent ? response.on('error', () => undefined).end() : response.destroy();
    const timer =
      endsAt === undefined ? undefined : setTimeout(end, Math.min(endsAt - Date.now(), LONGEST_TIMER_MS));
    response.on('close', () => {
      clearTimeout(timer);
      this.open.delete(key);
    });
  }
}
