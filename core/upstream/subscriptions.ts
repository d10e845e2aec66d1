import { asString, type JsonObject } from '../json/value.js';
import type { Reply } from '../protocol/jsonrpc.js';
import type { Connection } from './connection.js';

const SUBSCRIBE_DEADLINE_MS = 30_000;

export type Watcher = (params: JsonObject) => void;

/** Who watches which resource on one instance. The server sees one subscription per resource. */
export class Subscriptions {
  private readonly watchers = new Map<string, Set<Watcher>>();

  get isEmpty(): boolean {
    return this.watchers.size === 0;
  }

  async add(connection: Connection, uri: string, watcher: Watcher): Promise<Reply> {
    // Registered first, since an update may overtake the answer.
    this.watchers.set(uri, (this.watchers.get(uri) ?? new Set<Watcher>()).add(watcher));
    let reply: Reply | undefined;
    try {
      return (reply = await connection.subscribe(uri, SUBSCRIBE_DEADLINE_MS));
    } finally {
      if (!reply?.result) this.remove(undefined, uri, watcher);
    }
  }

  remove(connection: Connection | undefined, uri: string, watcher: Watcher): void {
    const watchers = this.watchers.get(uri);
    if (!watchers?.delete(watcher) || watchers.size > 0) return;
    this.watchers.delete(uri);
    connection?.unsubscribe(uri);
  }

  /** After a restart. */
  async renew(connection: Connection): Promise<void> {
    await Promise.allSettled(
      [...this.watchers.keys()].map((uri) => connection.subscribe(uri, SUBSCRIBE_DEADLINE_MS)),
    );
  }

  /** An update may name a resource below the one that is watched. */
  deliver(params: JsonObject): void {
    const updated = asString(params.uri) ?? '';
    for (const [uri, watchers] of this.watchers) {
      if (updated !== uri && !updated.startsWith(uri.endsWith('/') ? uri : `${uri}/`)) continue;
      for (const watcher of watchers) watcher(params);
    }
  }
}
