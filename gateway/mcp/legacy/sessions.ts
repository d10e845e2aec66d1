import { randomBytes } from 'node:crypto';
import { fairVictim } from '../../../core/async/fair-victim.js';
import { Histogram, MCP_BUCKETS } from '../../../core/telemetry/instruments.js';
import type { Endpoints, Visit } from '../visit.js';
import { Session } from './session.js';

const MAX_SWEEP_GAP_MS = 30_000;
const MAX_STORE_SWEEP_GAP_MS = 600_000;
const ID_BYTES = 24;
const ID = /^[\w-]{32}$/;

/** The open legacy sessions. Clients seldom say goodbye, so sessions expire and are capped. */
export class Sessions {
  readonly lifetimes = new Histogram(MCP_BUCKETS);
  private readonly open = new Map<string, Session>();
  private readonly sweepers: readonly NodeJS.Timeout[];

  constructor(private readonly endpoints: Endpoints) {
    const idleMs = endpoints.limits.sessionIdleSeconds * 1000;
    const storeGapMs = Math.min(idleMs / 2, MAX_STORE_SWEEP_GAP_MS);
    this.sweepers = [
      setInterval(() => this.expire(idleMs), Math.min(idleMs / 2, MAX_SWEEP_GAP_MS)).unref(),
      setInterval(
        () => endpoints.sessionStore.sweep([...this.open.keys()], idleMs + storeGapMs),
        storeGapMs,
      ).unref(),
    ];
  }

  get size(): number {
    return this.open.size;
  }

  /** Undefined at the cap, when every session is busy. */
  create(
    { principal, scope }: Visit,
    id: string = randomBytes(ID_BYTES).toString('base64url'),
  ): Session | undefined {
    const { limits, audience } = this.endpoints;
    const victim = fairVictim(this.open, limits.sessions, principal.user.id, ({ caller }) => caller.user.id);
    if (victim === 'full') return undefined;
    victim?.close();

    const openedAt = performance.now();
    const session: Session = new Session(id, scope, principal, this.endpoints, () => {
      if (this.open.get(id) === session && this.open.delete(id)) this.lifetimes.since(openedAt);
      audience.remove(session);
    });
    this.open.set(id, session);
    audience.add(session);
    return session;
  }

  /** To anyone but its user, and at any URL but its own, a session does not exist. */
  find(id: string, { principal, scope }: Visit): Session | undefined {
    const session = this.open.get(id);
    if (session?.caller.user.id !== principal.user.id) return undefined;
    if (session.scope.base !== scope.base || session.scope.only?.id !== scope.only?.id) return undefined;
    session.visitedBy(principal, scope);
    return session;
  }

  /** Takes up a session that another replica, or an earlier run, has left. Undefined where there is nothing to wait for. */
  revive(id: string | undefined, visit: Visit): Promise<void> | undefined {
    if (id === undefined || this.open.has(id) || !ID.test(id)) return undefined;
    const { principal, scope } = visit;
    return this.endpoints.sessionStore.find(id).then((terms) => {
      const isTheirs =
        terms?.userId === principal.user.id && terms.base === scope.base && terms.serverId === scope.only?.id;
      if (isTheirs && !this.open.has(id)) this.create(visit, id)?.resume(terms);
    });
  }

  stop(): void {
    for (const sweeper of this.sweepers) clearInterval(sweeper);
  }

  private expire(idleMs: number): void {
    const cutoff = performance.now() - idleMs;
    for (const session of this.open.values())
      if (!session.isBusy && session.lastUsedAt < cutoff) session.close();
  }
}
