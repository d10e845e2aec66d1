import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { PRODUCT } from '../../core/config/product.js';
import type { ScannerSettings, ScanTarget } from '../../core/model/scan.js';
import { isIdentified, type ScanState, type ScanUpdate } from './scan-state.js';

export const HOUR_MS = 3_600_000;

export interface ScanRequest {
  readonly target: ScanTarget;
  readonly why: 'changed' | 'demand';
  readonly settings: ScannerSettings;
  readonly now: Date;
}

/** A new release may have new formulas and rules, and new settings may bring new facts. */
function basisOf(settings: ScannerSettings): string {
  return createHash('sha256')
    .update(JSON.stringify([PRODUCT.version, settings]))
    .digest('hex');
}

/** Compares as stored, where a member that is undefined is absent. */
function isSame(a: unknown, b: unknown): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify([a])), JSON.parse(JSON.stringify([b])));
}

function isSameRelease(a: ScanTarget, b: ScanTarget): boolean {
  return isSame([a.source, a.installed], [b.source, b.installed]);
}

export function startsAlike(a: ScanTarget, b: ScanTarget): boolean {
  const launch = ({ bin, args, installScripts = false }: ScanTarget): unknown => [bin, args, installScripts];
  return isSameRelease(a, b) && isSame(launch(a), launch(b));
}

/** What a request changes in a server's stored scan. Undefined: nothing. */
export function applyRequest(
  stored: ScanState | undefined,
  { target, why, settings, now }: ScanRequest,
): ScanUpdate | undefined {
  const basis = basisOf(settings);
  const isDemanded = why === 'demand' || (stored?.isDemanded ?? false);
  const fresh = { target, basis, isDemanded, request: (stored?.request ?? 0) + 1, failures: 0 };
  // The old result is about other code, and must not pass for this code's.
  if (!stored || !isSameRelease(stored.target, target))
    return { state: { ...fresh, changes: stored?.changes }, result: null, scoreDueAt: now, testDueAt: null };

  if (why === 'changed' && stored.basis === basis && isSame(stored.target, target)) {
    const age = now.getTime() - Date.parse(stored.scannedAt ?? '');
    const isFresh = age < settings.rescanHours * HOUR_MS && isIdentified(stored);
    return isFresh ? undefined : { state: stored, scoreDueAt: now };
  }

  const state = { ...stored, ...fresh };
  if (!startsAlike(stored.target, target))
    return { state: { ...state, startTest: undefined, tested: undefined }, scoreDueAt: now, testDueAt: null };
  const listsOtherwise = stored.target.listed !== undefined && !isSame(stored.target.listed, target.listed);
  return { state, scoreDueAt: now, ...((why === 'demand' || listsOtherwise) && { testDueAt: null }) };
}
