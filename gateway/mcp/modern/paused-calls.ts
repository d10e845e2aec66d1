import { randomBytes } from 'node:crypto';
import type { JsonObject } from '../../../core/json/value.js';
import { digestOf } from '../../../core/json/write.js';
import type { Endpoints, Visit } from '../visit.js';

interface Paused<Call> {
  readonly call: Call;
  readonly binding: string;
  readonly userId: string;
  readonly expiry: NodeJS.Timeout;
}

/** What a retry must share with the request that was paused. */
export function bindingOf(method: string, params: JsonObject, { principal, scope }: Visit): string {
  return digestOf([
    principal.user.id,
    scope.only?.id ?? scope.base,
    scope.reach?.toSorted() ?? null,
    method,
    params.name ?? null,
    params.uri ?? null,
    params.arguments ?? {},
  ]);
}

/**
 * Calls that wait for a modern client to come back with answers. The state that the client holds is only a
 * random handle: it cannot be forged, it works once, and it works only for the same user and request.
 */
export class PausedCalls<Call extends { cancel(): void }> {
  private readonly paused = new Map<string, Paused<Call>>();

  constructor(private readonly endpoints: Endpoints) {}

  pause(call: Call, userId: string, binding: string): string {
    const { limits } = this.endpoints;
    const own = [...this.paused].filter(([, paused]) => paused.userId === userId);
    for (const [oldest] of own.slice(0, Math.max(own.length + 1 - limits.callsPerUser, 0)))
      this.drop(oldest)?.cancel();

    const state = randomBytes(24).toString('hex');
    const expiry = setTimeout(() => this.drop(state)?.cancel(), limits.answerSeconds * 1000);
    this.paused.set(state, { call, binding, userId, expiry });
    return state;
  }

  /** A retry that does not fit leaves the call waiting for one that does. */
  resume(state: string, binding: string): Call | undefined {
    return this.paused.get(state)?.binding === binding ? this.drop(state) : undefined;
  }

  cancelAll(): void {
    for (const state of this.paused.keys()) this.drop(state)?.cancel();
  }

  private drop(state: string): Call | undefined {
    const paused = this.paused.get(state);
    clearTimeout(paused?.expiry);
    this.paused.delete(state);
    return paused?.call;
  }
}
