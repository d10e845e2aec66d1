import { hash } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Rule } from '../../core/model/policy.js';
import type { Facts } from './facts.js';

const SWEEP_GAP_MS = 60_000;

/** The times of the latest calls, in a ring as long as the limit. */
interface Window {
  readonly times: number[];
  next: number;
  expiresAt: number;
}

export interface Exceeded {
  readonly rule: Rule;
  readonly retryMs: number;
}

/** One call against one limit, in a form that another replica can count too. */
export interface Counted {
  readonly key: string;
  readonly calls: number;
  readonly spanMs: number;
}

/** Sliding windows: no stretch of a rule's `seconds` ever holds more than its `calls`. */
export class RateLimits extends EventEmitter<{ counted: [Counted] }> {
  private readonly windows = new Map<string, Window>();
  private sweptAt = 0;

  exceeded(rules: readonly Rule[], facts: Facts, now: number): Exceeded[] {
    return rules.flatMap((rule) => {
      const window = this.windows.get(keyOf(rule, facts));
      const retryMs = (window?.times[window.next] ?? -Infinity) + spanOf(rule) - now;
      return retryMs > 0 ? { rule, retryMs } : [];
    });
  }

  /** Only a call that is sent counts. */
  count(rules: readonly Rule[], facts: Facts, now: number): void {
    for (const rule of rules) {
      const counted = { key: keyOf(rule, facts), calls: rule.calls ?? 1, spanMs: spanOf(rule) };
      this.add(counted, now);
      this.emit('counted', counted);
    }
  }

  add({ key, calls, spanMs }: Counted, now: number): void {
    const window = this.windows.get(key) ?? { times: [], next: 0, expiresAt: 0 };
    window.times[window.next] = now;
    window.next = (window.next + 1) % calls;
    window.expiresAt = now + spanMs;
    this.windows.set(key, window);
    if (now - this.sweptAt < SWEEP_GAP_MS) return;
    this.sweptAt = now;
    for (const [old, { expiresAt }] of this.windows) if (expiresAt < now) this.windows.delete(old);
  }
}

function spanOf({ seconds = 0 }: Rule): number {
  return seconds * 1000;
}

/** A rule keeps its counts through a change of policy, unless its own numbers change. */
function keyOf({ id, calls, seconds, per = ['user'] }: Rule, { user, server, tool }: Facts): string {
  const parts = { user, server, tool: [server, tool] };
  return hash('sha256', JSON.stringify([id, calls, seconds, per.map((part) => parts[part])]), 'base64url');
}
