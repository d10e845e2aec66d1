import type { ScanResult } from '../../core/model/scan.js';
import { assess } from '../assess.js';
import { lintManifest } from '../lint/index.js';
import type { ScanState } from './scan-state.js';

/** Works the result out afresh, since a listing from either side changes Quality as well as the lint. */
export function resultOf(state: ScanState, now: Date): ScanResult {
  const { target, dossier, startTest, changes, scannedAt } = state;
  const listed = target.listed ?? state.tested;
  return {
    serverId: target.serverId,
    source: target.source,
    ...assess(dossier, listed, now, state.standing),
    startTest: startTest ?? null,
    lint: listed ? lintManifest(listed) : null,
    changes: changes ?? null,
    scannedAt: scannedAt ?? now.toISOString(),
  };
}
