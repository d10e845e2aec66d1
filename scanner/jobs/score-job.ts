import { backoffMs } from '../../core/async/backoff.js';
import type { Database } from '../../core/db/database.js';
import type { ScannerSettings } from '../../core/model/scan.js';
import { standingOf } from '../catalog/standing.js';
import { findingsOf } from '../facts/dossier.js';
import { identityOf } from '../facts/package-identity.js';
import type { Researcher } from '../facts/researcher.js';
import { HOUR_MS, startsAlike } from './requests.js';
import { resultOf } from './result.js';
import { isIdentified, type ScanState, type ScanUpdate, type StoredScan } from './scan-state.js';
import type { ScanStore } from './scan-store.js';

/** A server waits for its first score, so those retries run from a second to five minutes. */
const UNIDENTIFIED = { headStart: 2, ceilingMs: 300_000 };
/** Others begin at about a minute, and slow down to the usual schedule. */
const OUTAGE_HEAD_START = 8;

export interface ScoreJobOptions {
  readonly store: ScanStore;
  readonly database: Database;
  readonly researcher: Researcher;
  readonly settings: ScannerSettings;
  readonly signal: AbortSignal;
}

/** Looks a server's package up, publishes its scores, and sets the times of what follows. */
export async function runScoreJob(claimed: ScanState, options: ScoreJobOptions): Promise<void> {
  const { store, researcher, settings, signal } = options;
  const pkg = identityOf(claimed.target);
  const maxAgeMs = claimed.isDemanded ? 0 : Math.min(1, settings.rescanHours / 2) * HOUR_MS;
  const dossier = pkg ? await researcher.research(pkg, { maxAgeMs, signal }) : undefined;
  const standing = pkg ? await standingOf(options.database, claimed.target.source) : undefined;
  await store.update(claimed.target.serverId, (stored) =>
    stored?.state.request === claimed.request && startsAlike(stored.state.target, claimed.target)
      ? withDossier(stored, { dossier, standing }, settings, new Date())
      : undefined,
  );
}

function withDossier(
  stored: StoredScan,
  { dossier, standing }: Pick<ScanState, 'dossier' | 'standing'>,
  settings: ScannerSettings,
  now: Date,
): ScanUpdate {
  const after = (ms: number): Date => new Date(now.getTime() + ms);
  const found = { ...stored.state, dossier, standing, scannedAt: now.toISOString(), isDemanded: false };
  const lacksEntry =
    dossier && !isIdentified(found) && settings.endpoints[dossier.package.ecosystem] !== 'off';
  const hadOutage = dossier && findingsOf(dossier).some(({ fault }) => fault === 'outage');
  const state = { ...found, failures: lacksEntry || hadOutage ? found.failures + 1 : 0 };

  const rescanMs = settings.rescanHours * HOUR_MS;
  const retryMs = lacksEntry
    ? backoffMs(state.failures + UNIDENTIFIED.headStart, UNIDENTIFIED.ceilingMs)
    : backoffMs(state.failures + OUTAGE_HEAD_START, rescanMs);
  // A package is not run, even for a test, before it has a score.
  const wantsTest = stored.testDueAt === null && settings.startTest.installed && isIdentified(state);
  // A server that is waiting for these scores is about to make its own first start.
  const isNew = stored.state.scannedAt === undefined || !isIdentified(stored.state);
  const delayMs = stored.state.isDemanded && !isNew ? 0 : settings.startTest.delaySeconds * 1000;
  return {
    state,
    result: resultOf(state, now),
    scoreDueAt: after(state.failures > 0 ? retryMs : rescanMs),
    ...(wantsTest && {
      testDueAt: after(delayMs),
    }),
  };
}
