import { changesBetween } from '../changes/differences.js';
import { runStartTest, type StartTestOptions } from '../probe/start-test.js';
import { HOUR_MS, startsAlike } from './requests.js';
import { resultOf } from './result.js';
import type { ScanState } from './scan-state.js';
import type { ScanStore } from './scan-store.js';

/** Tests a server, compares what it listed with the last snapshot, and publishes both. */
export async function runStartTestJob(
  { target }: ScanState,
  store: ScanStore,
  options: Omit<StartTestOptions, 'chosenBy'>,
): Promise<void> {
  const { serverId } = target;
  if (!options.settings.installed) {
    await store.update(serverId, (stored) => stored && { state: stored.state, testDueAt: null });
    return;
  }
  const { startTest, listed } = await runStartTest(target, { ...options, chosenBy: 'admin' });
  const snapshot = listed && {
    version: target.installed?.version ?? null,
    takenAt: startTest.testedAt,
    listed,
  };
  const previous = await store.lastSnapshot(serverId);
  const changes = previous && snapshot && changesBetween(previous, snapshot);

  const wasSaved = await store.update(serverId, (stored) => {
    if (!stored?.state.scannedAt || !startsAlike(stored.state.target, target)) return undefined;
    const state = {
      ...stored.state,
      startTest,
      tested: stored.state.target.listed ? undefined : (listed ?? stored.state.tested),
      changes: changes ?? stored.state.changes,
    };
    const testDueAt = new Date(Date.now() + options.settings.recheckDays * 24 * HOUR_MS);
    // Null means that another test was asked for while this one ran.
    return { state, result: resultOf(state, new Date()), ...(stored.testDueAt && { testDueAt }) };
  });
  if (wasSaved && snapshot && (changes || !previous)) await store.addSnapshot(serverId, snapshot);
}
