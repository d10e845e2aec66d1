import { setTimeout as sleep } from 'node:timers/promises';

/** Runs `step` until the signal aborts. Each run returns how long to wait before the next, and must not reject. */
export async function repeat(signal: AbortSignal, step: () => Promise<number>): Promise<void> {
  while (!signal.aborted) {
    const waitMs = await step();
    await sleep(waitMs, undefined, { signal, ref: false }).catch(() => undefined);
  }
}
