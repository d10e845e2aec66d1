import { randomUUID } from 'node:crypto';
import { InputError } from '../../core/model/errors.js';
import type { StartTest } from '../../core/model/scan.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { HOUR_MS } from '../jobs/requests.js';
import { planCatalogRun } from '../probe/catalog-run.js';
import { runStartTest } from '../probe/start-test.js';
import { currentClaims } from './entry.js';
import { buildLaunch } from './launch/build.js';
import { rescore } from './rebuild.js';
import type { JobContext } from './run-job.js';

const RUN_MS = 24 * HOUR_MS;

/** Tests the next entry of the day's run, if there is one. */
export async function testNext(sandboxes: Sandboxes, context: JobContext): Promise<boolean> {
  const { stores, settings, hostEnv, signal } = context;
  const now = new Date();
  const entries = await stores.entries.testable();
  const today = entries.filter(
    ({ testedAt }) => testedAt !== null && now.getTime() - Date.parse(testedAt) < RUN_MS,
  );
  const hosted = today.filter(({ source }) => source.kind === 'url').length;
  const left = {
    ...settings.startTest,
    packagesPerRun: Math.max(0, settings.startTest.packagesPerRun - (today.length - hosted)),
    hostedPerRun: Math.max(0, settings.startTest.hostedPerRun - hosted),
  };
  const [next] = planCatalogRun(entries, left, now);
  if (!next) return false;

  const { id, source } = next;
  const [{ claim }] = currentClaims(await stores.claims.ofEntries([id]));
  const test = async (): Promise<StartTest> => {
    const built = buildLaunch(claim.server, { values: {}, secrets: [] });
    const args = built.source.reference === source.reference ? (built.entry.args ?? []) : [];
    const target = { serverId: randomUUID(), name: built.name, source, args };
    const options = {
      chosenBy: 'catalog',
      settings: settings.startTest,
      sandboxes,
      hostEnv,
      signal,
    } as const;
    return (await runStartTest(target, options)).startTest;
  };
  const startTest = await test().catch((error: unknown): StartTest => {
    if (!(error instanceof InputError)) throw error;
    return { outcome: 'unsupported', reason: error.message, listed: null, testedAt: now.toISOString() };
  });
  await stores.findings.saveStartTest(source, startTest);
  await rescore(stores, await stores.entries.launching(source), signal);
  return true;
}
