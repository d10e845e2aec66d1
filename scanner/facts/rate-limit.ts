import type { GuardedResponse } from '../../core/net/guarded-client.js';

export interface Quota {
  readonly requests: number;
  readonly perMs: number;
}

/** GitHub asks for a minute where it names no time. */
const DEFAULT_PAUSE_MS = 60_000;
const MAX_PAUSE_MS = 3_600_000;

/** Keeps to one source's published quotas, and to whatever pause it has asked for. */
export class RateLimit {
  /** When the latest requests were or will be sent, oldest first. */
  private readonly slots: number[] = [];
  private pausedUntil = 0;

  constructor(private readonly quotas: readonly Quota[]) {}

  /** The earliest time at which another request may go. */
  nextSlot(now: number): number {
    const freed = this.quotas.map(({ requests, perMs }) => (this.slots.at(-requests) ?? -Infinity) + perMs);
    return Math.max(now, this.pausedUntil, this.slots.at(-1) ?? now, ...freed);
  }

  take(slot: number): void {
    if (this.slots.push(slot) > Math.max(...this.quotas.map(({ requests }) => requests))) this.slots.shift();
  }

  /** Obeys an answer's headers. Tells whether the answer is itself a refusal for asking too often. */
  note({ status, headers }: Pick<GuardedResponse, 'status' | 'headers'>, now: number): boolean {
    const retryAfter = status >= 400 ? retryTime(headers['retry-after'], now) : NaN;
    const isSpent = headers['x-ratelimit-remaining'] === '0';
    const reset = isSpent ? Number(headers['x-ratelimit-reset']) * 1000 : NaN;
    const named = [retryAfter, reset].find((time) => !Number.isNaN(time));
    const isRefusal = status === 429 || (status === 403 && (isSpent || named !== undefined));
    const until = named ?? (isRefusal ? now + DEFAULT_PAUSE_MS : 0);
    this.pausedUntil = Math.max(this.pausedUntil, Math.min(until, now + MAX_PAUSE_MS));
    return isRefusal;
  }
}

/** RFC 9110 allows seconds or a date. */
function retryTime(header: string | string[] | undefined, now: number): number {
  if (typeof header !== 'string') return NaN;
  return /^\d+$/.test(header) ? now + Number(header) * 1000 : Date.parse(header);
}
