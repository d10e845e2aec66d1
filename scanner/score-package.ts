import { OperatorError } from '../core/model/errors.js';
import { type ScannerSettings, scannerSettingsSchema } from '../core/model/scan.js';
import type { SafetyScore } from '../core/model/scores.js';
import { assess } from './assess.js';
import { cacheInMemory } from './facts/fact-cache.js';

/** Scores a package from its registry's metadata. Throws an OperatorError where that cannot be had. */
export async function scoreNpmPackage(
  { name, version }: { name: string; version: string },
  options: { endpoints: ScannerSettings['endpoints']; hostEnv: NodeJS.ProcessEnv; signal: AbortSignal },
): Promise<SafetyScore> {
  const { Researcher } = await import('./facts/researcher.js');
  const endpoints = { npmDownloads: 'off', ...options.endpoints, github: 'off', osv: 'off' };
  const settings = scannerSettingsSchema.parse({ endpoints });
  const researcher = new Researcher({ settings, hostEnv: options.hostEnv }, cacheInMemory());
  const dossier = await researcher
    .research(
      { ecosystem: 'npm', name, wanted: version, isInstalled: true },
      { maxAgeMs: 0, signal: options.signal },
    )
    .finally(() => researcher.close());
  const { safety, identified } = assess(dossier, undefined, new Date());
  if (!safety || !identified) throw new OperatorError(dossier.release.problem ?? '');
  return safety;
}
