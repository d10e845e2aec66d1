import { CHANGE_KINDS, type ChangeKind } from '../../core/upstream/connection.js';
import type { Scope } from '../calls/scope.js';
import type { Caller } from '../servers/caller.js';
import type { ListChange } from '../servers/managed-server.js';

/** A legacy session, or a modern client's open `subscriptions/listen`. */
export interface Listener {
  readonly caller: Caller;
  /** That of the request which opened its stream. */
  readonly scope: Scope;
  usesToken(tokenId: string): boolean;
  listChanged(kind: ChangeKind): void;
  close(): void;
  /** Ends it here, in a way that lets its client go on with another replica or the next run. */
  suspend?(): void;
}

/** Every client that can be told something without having asked. */
export class Audience {
  private readonly listeners = new Set<Listener>();

  add(listener: Listener): void {
    this.listeners.add(listener);
  }

  remove(listener: Listener): void {
    this.listeners.delete(listener);
  }

  /** A change in one instance is news only to the callers that it serves. */
  announce({ server, kinds, instanceKey, userId }: ListChange): void {
    for (const listener of this.listeners) {
      if (!listener.scope.includes(server)) continue;
      if (userId !== undefined && listener.caller.user.id !== userId) continue;
      if (instanceKey !== undefined && server.placementOf(listener.caller).key !== instanceKey) continue;
      for (const kind of kinds) listener.listChanged(kind);
    }
  }

  /** After a change of policy, or of one user's groups. */
  announceEverything(userId?: string): void {
    this.announceWhere(({ caller }) => userId === undefined || caller.user.id === userId, CHANGE_KINDS);
  }

  announceWhere(matches: (listener: Listener) => boolean, kinds: readonly ChangeKind[]): void {
    for (const listener of this.listeners)
      if (matches(listener)) for (const kind of kinds) listener.listChanged(kind);
  }

  userIds(): Set<string> {
    return new Set([...this.listeners].map(({ caller }) => caller.user.id));
  }

  suspendWhere(matches: (listener: Listener) => boolean): void {
    for (const listener of this.listeners) {
      if (!matches(listener)) continue;
      if (listener.suspend) listener.suspend();
      else listener.close();
    }
  }

  closeWhere(matches: (listener: Listener) => boolean): void {
    for (const listener of this.listeners) if (matches(listener)) listener.close();
  }
}
