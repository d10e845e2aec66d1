import type { Facet } from '../protocol/capabilities.js';
import type { CallContext } from './connection.js';

/** How long a call that we gave up on may still be running, and so still be the one that asks. */
const ABANDONED_MS = 60_000;

/**
 * Who is using one instance. Over stdio a server's log or question does not say which call caused it, so
 * this works it out. It never picks between people: where two could be meant, nobody is.
 */
export class Visitors {
  /** Oldest first, each with the number of questions it got. */
  private readonly present = new Map<CallContext, number>();
  private readonly abandonedUntil = new Map<string, number>();
  private last: CallContext | undefined;

  constructor(private readonly shared: boolean) {}

  get count(): number {
    return this.present.size;
  }

  enter(context: CallContext): void {
    this.present.set(context, 0);
    this.remember(context);
  }

  leave(context: CallContext, abandoned: boolean): void {
    this.present.delete(context);
    if (abandoned && this.shared) this.abandonedUntil.set(context.userId, performance.now() + ABANDONED_MS);
  }

  /** Between calls, a private instance speaks to whoever used it last. */
  remember(context: CallContext): void {
    if (!this.shared) this.last = context;
  }

  attribute(needs?: Facet): CallContext | undefined {
    const contexts = [...this.present.keys()];
    const [first] = contexts;
    if (!first) return this.last;
    if (contexts.some(({ userId }) => userId !== first.userId) || this.mayBeFromAnother(first.userId)) {
      return undefined;
    }
    if (needs === undefined) return contexts.at(-1);

    // Servers ask soon after a call arrives, and work through calls to one tool in order.
    const able = contexts.filter(({ facets }) => facets.includes(needs));
    const fewest = Math.min(...able.map((context) => this.present.get(context) ?? 0));
    const leastAsked = able.filter((context) => this.present.get(context) === fewest);
    const chosen = leastAsked.find(({ target }) => target === leastAsked.at(-1)?.target) ?? first;
    this.present.set(chosen, (this.present.get(chosen) ?? 0) + 1);
    return chosen;
  }

  private mayBeFromAnother(userId: string): boolean {
    for (const [other, until] of this.abandonedUntil) {
      if (until < performance.now()) this.abandonedUntil.delete(other);
      else if (other !== userId) return true;
    }
    return false;
  }
}
