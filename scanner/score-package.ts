import type { SafetyScore } from '../core/model/scores.js';
import { lookUpNpmFacts, type NpmLookupOptions, type NpmPackage } from './facts/npm.js';
import { safetyScore } from './scores/safety.js';

/** Scores a package from its registry's metadata. Throws an OperatorError where that cannot be had. */
export async function scoreNpmPackage(pkg: NpmPackage, options: NpmLookupOptions): Promise<SafetyScore> {
  return safetyScore(await lookUpNpmFacts(pkg, options), new Date());
}
