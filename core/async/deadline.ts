import type { Signal } from './cancellation.js';

class DeadlineError extends Error {
  override readonly name: string = 'DeadlineError';
}

/** Rejects with `message` if `work` takes longer. The work itself is not stopped. */
export async function withDeadline<T>(work: Promise<T>, ms: number, message: string): Promise<T> {
  let timer: NodeJS.Timeout | undefined;
  const expiry = new Promise<never>((_resolve, reject) => {
    timer = setTimeout(() => reject(new DeadlineError(message)), ms);
  });
  try {
    return await Promise.race([work, expiry]);
  } finally {
    clearTimeout(timer);
  }
}

/** Waits for `work` to end either way, but no longer than `ms`. Tells whether it ended in time. */
export function settlesWithin(work: Promise<unknown>, ms: number): Promise<boolean> {
  return withDeadline(work, ms, '').then(
    () => true,
    (error: unknown) => !(error instanceof DeadlineError),
  );
}

/** Stops waiting for `work` when `signal` aborts. The work itself is not stopped. */
export function untilAborted<T>(work: Promise<T>, signal: Signal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
