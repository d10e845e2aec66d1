import { Session } from 'node:inspector';
import { getHeapStatistics, setFlagsFromString } from 'node:v8';

const CHECK_MS = 2000;
const IDLE_UTILISATION = 0.05;
/** Shrinking also throws compiled code away, which would slow the next burst after every short pause. */
const QUIET_MS = 20_000;
const GROWTH_BYTES = 6 * 1024 * 1024;
/** Sessions that expire free memory without anything having grown. */
const LONGEST_GAP_MS = 300_000;

/**
 * Keeps an idle gateway small. V8 holds on to the heap that a busy moment needed for as long as any timer
 * ticks, so it is asked to give that back once things stay quiet. Call this before Prisma's first query.
 */
export function keepMemorySmall(): void {
  // Optimising Prisma's WebAssembly query compiler costs 20 MB, and no call waits on it.
  setFlagsFromString('--liftoff-only');
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--no-wasm-dynamic-tiering');
  // On a large machine, V8 would let garbage grow to three times the live heap before collecting it.
  setFlagsFromString('--heap-growing-percent=30');

  const footprint = (): number =>
    getHeapStatistics().total_physical_size + getHeapStatistics().external_memory;
  let mark = performance.eventLoopUtilization();
  let busyAt = performance.now();
  let trimmed = { at: 0, footprint: 0 };
  setInterval(() => {
    if (performance.eventLoopUtilization(mark).utilization >= IDLE_UTILISATION) busyAt = performance.now();
    mark = performance.eventLoopUtilization();
    const isDue =
      footprint() - trimmed.footprint > GROWTH_BYTES || performance.now() - trimmed.at > LONGEST_GAP_MS;
    if (!isDue || performance.now() - busyAt < QUIET_MS) return;
    // A session inside the process opens no port. This is the one collection that also shrinks the heap.
    const session = new Session();
    session.connect();
    session.post('HeapProfiler.collectGarbage', () => {
      trimmed = { at: performance.now(), footprint: footprint() };
      setImmediate(() => session.disconnect());
    });
  }, CHECK_MS).unref();
}
