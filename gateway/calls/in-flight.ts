import { Refusal } from './refusal.js';

/** Counts the calls under way, so that one user cannot crowd out the rest and a shutdown can wait for them. */
export class InFlight {
  private readonly perUser = new Map<string, number>();
  private readonly onIdle: (() => void)[] = [];
  private draining = false;

  constructor(private readonly maxPerUser: number) {}

  get size(): number {
    return [...this.perUser.values()].reduce((sum, count) => sum + count, 0);
  }

  /** Unless it refuses, it must be paired with `leave`. */
  enter(userId: string): Refusal | undefined {
    if (this.draining)
      return new Refusal('unavailable', 'Gatehouse is shutting down. The request was not sent.');
    const count = this.perUser.get(userId) ?? 0;
    if (count >= this.maxPerUser) {
      return new Refusal(
        'overloaded',
        `You already have ${count} calls under way. Try again when some have ended.`,
      );
    }
    this.perUser.set(userId, count + 1);
    return undefined;
  }

  has(userId: string): boolean {
    return this.perUser.has(userId);
  }

  leave(userId: string): void {
    const count = (this.perUser.get(userId) ?? 1) - 1;
    if (count > 0) this.perUser.set(userId, count);
    else this.perUser.delete(userId);
    if (this.perUser.size === 0) for (const resolve of this.onIdle.splice(0)) resolve();
  }

  /** Refuses new calls from now on, and resolves when the last one has ended. */
  drain(): Promise<void> {
    this.draining = true;
    return this.perUser.size === 0 ? Promise.resolve() : new Promise((resolve) => this.onIdle.push(resolve));
  }
}
