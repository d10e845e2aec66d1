const SEND_DEADLINE_SECONDS = 10;

/** Not `AbortSignal.any`, which on Node 20 leaves a trace of every delivery on the long-lived signal. */
export async function withinDeadline(
  stopping: AbortSignal,
  send: (signal: AbortSignal) => Promise<unknown>,
): Promise<void> {
  stopping.throwIfAborted();
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const timer = setTimeout(abort, SEND_DEADLINE_SECONDS * 1000);
  stopping.addEventListener('abort', abort);
  try {
    await send(controller.signal);
  } catch (error) {
    throw controller.signal.aborted
      ? new Error(`it did not finish within ${SEND_DEADLINE_SECONDS} seconds`)
      : error;
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener('abort', abort);
  }
}
