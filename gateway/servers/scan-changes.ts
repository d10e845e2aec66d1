import type { Alert } from '../../core/model/alerts.js';
import type { ScanResult } from '../../core/model/scan.js';
import { SAFETY_BANDS } from '../../core/model/scores.js';

/** The parts of a scan that rules can match. */
export function policyViewOf(scan: ScanResult | undefined): string {
  const { safety, quality, vulnerabilities, installScripts } = scan ?? {};
  return JSON.stringify([
    safety?.score,
    safety?.floor,
    safety?.flags.map(({ id }) => id),
    quality?.score,
    vulnerabilities,
    installScripts,
  ]);
}

/** The alert to raise, if the Safety score has fallen into a lower band. */
export function fallOf(
  server: string,
  before: ScanResult | undefined,
  after: ScanResult,
): Pick<Alert, 'severity' | 'message'> | undefined {
  const [old, current] = [before?.safety, after.identified ? after.safety : null];
  if (!old || !current || SAFETY_BANDS.indexOf(current.band) <= SAFETY_BANDS.indexOf(old.band))
    return undefined;
  const flags = current.flags.map(({ id }) => id).join(', ');
  return {
    severity: current.band === 'risk' ? 'high' : 'medium',
    message: `The Safety score of "${server}" fell from ${old.score} (${old.band}) to ${current.score} (${current.band}): ${flags}.`,
  };
}
