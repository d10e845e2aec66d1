import type { Facet } from '../protocol/capabilities.js';
import type { CallContext } from './connection.js';

/**
 * Who is using one instance. Over stdio a server's log or question does not say which call caused it, so
 * this works it out. It never picks between people. A server may speak of a call long after answering it, so
 * once a process has served two users, nobody is meant.
 */
export class Visitors {
  /** Oldest first, each with the number of questions it got. */
  private readonly present = new Map<CallContext, number>();
  /** Who has used the present process. Two are as many as need to be known. */
  private readonly users = new Set<string>();
  private last: CallContext | undefined;

  constructor(private readonly shared: boolean) {}

  get count(): number {
    return this.present.size;
  }

  enter(context: CallContext): void {
    this.present.set(context, 0);
    this.countUser(context);
    this.remember(context);
  }

  leave(context: CallContext): void {
    this.present.delete(context);
  }

  /** A new process knows nothing of those who used the last one. */
  startAfresh(): void {
    this.users.clear();
    for (const context of this.present.keys()) this.countUser(context);
  }

  /** Between calls, a private instance speaks to whoever used it last. */
  remember(context: CallContext): void {
    if (!this.shared) this.last = context;
  }

  attribute(needs?: Facet): CallContext | undefined {
    const contexts = [...this.present.keys()];
    const [first] = contexts;
    if (!first) return this.last;
    if (this.users.size > 1) return undefined;
    if (needs === undefined) return contexts.at(-1);

    // Servers ask soon after a call arrives, and work through calls to one tool in order.
    const able = contexts.filter(({ facets }) => facets.includes(needs));
    const fewest = Math.min(...able.map((context) => this.present.get(context) ?? 0));
    const leastAsked = able.filter((context) => this.present.get(context) === fewest);
    const chosen = leastAsked.find(({ target }) => target === leastAsked.at(-1)?.target) ?? first;
    this.present.set(chosen, (this.present.get(chosen) ?? 0) + 1);
    return chosen;
  }

  private countUser({ userId }: CallContext): void {
    if (this.users.size < 2) this.users.add(userId);
  }
}
