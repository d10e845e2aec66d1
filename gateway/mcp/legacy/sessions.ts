import { randomBytes } from 'node:crypto';
import { fairVictim } from '../../../core/async/fair-victim.js';
import type { Endpoints, Visit } from '../visit.js';
import { Session } from './session.js';

const MAX_SWEEP_GAP_MS = 30_000;

/** The open legacy sessions. Clients seldom say goodbye, so sessions expire and are capped. */
export class Sessions {
  private readonly open = new Map<string, Session>();
  private readonly sweeper: NodeJS.Timeout;

  constructor(private readonly endpoints: Endpoints) {
    const idleMs = endpoints.limits.sessionIdleSeconds * 1000;
    this.sweeper = setInterval(() => this.expire(idleMs), Math.min(idleMs / 2, MAX_SWEEP_GAP_MS)).unref();
  }

  /** Undefined at the cap, when every session is busy. */
  create({ principal, scope }: Visit): Session | undefined {
    const { limits, replica, audience } = this.endpoints;
    const victim = fairVictim(this.open, limits.sessions, principal.user.id, ({ caller }) => caller.user.id);
    if (victim === 'full') return undefined;
    victim?.close();

    const id = `${replica}.${randomBytes(24).toString('base64url')}`;
    const session: Session = new Session(id, scope, principal, this.endpoints, () => {
      this.open.delete(id);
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
    if (session.scope.base !== scope.base || session.scope.only !== scope.only) return undefined;
    session.visitedBy(principal, scope);
    return session;
  }

  stop(): void {
    clearInterval(this.sweeper);
  }

  private expire(idleMs: number): void {
    const cutoff = performance.now() - idleMs;
    for (const session of this.open.values())
      if (!session.isBusy && session.lastUsedAt < cutoff) session.close();
  }
}
