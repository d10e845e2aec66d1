import type { Logger } from 'pino';
import { messageOf } from '../../core/model/errors.js';
import { keepMemorySmall } from '../../core/telemetry/memory.js';

/** Registers what to undo at the end. The last one registered runs first. */
export type Defer = (cleanUp: () => Promise<unknown>) => void;

/** Runs `start`, waits until the process is told to stop, and undoes what was started. */
export async function runUntilStopped(
  log: Logger,
  start: (stop: AbortSignal, defer: Defer) => Promise<void>,
): Promise<void> {
  keepMemorySmall();
  const stop = stopSignal();
  const cleanUps: Parameters<Defer>[0][] = [];
  try {
    await start(stop, (cleanUp) => cleanUps.unshift(cleanUp));
    if (!stop.aborted) await new Promise((resolve) => stop.addEventListener('abort', resolve));
    log.info('Stopping');
  } finally {
    for (const cleanUp of cleanUps)
      await cleanUp().catch((error: unknown) => log.error(`While stopping: ${messageOf(error)}`));
    // Whatever a library still holds open must not keep a stopped gateway alive.
    setTimeout(() => process.exit(), 500).unref();
  }
}

/** npm passes Ctrl-C on as well, so a second signal within a moment is the same one. A later one means "now". */
function stopSignal(): AbortSignal {
  const stop = new AbortController();
  let firstAt: number | undefined;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      firstAt ??= performance.now();
      if (performance.now() - firstAt > 1000) process.exit(1);
      stop.abort();
    });
  }
  return stop.signal;
}
