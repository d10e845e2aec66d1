import { TransientMap } from '../async/transient-map.js';
import type { Facet } from '../protocol/capabilities.js';
import type { CallContext } from './connection.js';

/**
 * Who is using one instance. Over stdio a server's log or question does not say which call caused it, so
 * this works it out. It never picks between people. A server may speak of a call long after answering it, so
 * once a process has served two users, nobody is meant.
 */
export class Visitors {
  private readonly present = new TransientMap<{ readonly context: CallContext; questions: number }>();
  /** Who has used the present process. Two are as many as need to be known. */
  private readonly users = new Set<string>();
  private last: CallContext | undefined;

  constructor(private readonly shared: boolean) {}

  get count(): number {
    return this.present.size;
  }

  /** Returns what `leave` takes. */
  enter(context: CallContext): number {
    this.countUser(context);
    this.remember(context);
    return this.present.add({ context, questions: 0 });
  }

  leave(visit: number): void {
    this.present.delete(visit);
  }

  /** A new process knows nothing of those who used the last one. */
  startAfresh(): void {
    this.users.clear();
    for (const { context } of this.present.values()) this.countUser(context);
  }

  /** Between calls, a private instance speaks to whoever used it last. */
  remember(context: CallContext): void {
    if (!this.shared) this.last = context;
  }

  attribute(needs?: Facet): CallContext | undefined {
    const visits = this.present.values();
    const [first] = visits;
    if (!first) return this.last;
    if (this.users.size > 1) return undefined;
    if (needs === undefined) return visits.at(-1)?.context;

    // Servers ask soon after a call arrives, and work through calls to one tool in order.
    const able = visits.filter(({ context }) => context.facets.includes(needs));
    const fewest = Math.min(...able.map(({ questions }) => questions));
    const leastAsked = able.filter(({ questions }) => questions === fewest);
    const target = leastAsked.at(-1)?.context.target;
    const chosen = leastAsked.find(({ context }) => context.target === target) ?? first;
    chosen.questions++;
    return chosen.context;
  }

  private countUser({ userId }: CallContext): void {
    if (this.users.size < 2) this.users.add(userId);
  }
}
