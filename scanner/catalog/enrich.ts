import { InputError } from '../../core/model/errors.js';
import type { Source } from '../../core/model/server.js';
import type { Dossier } from '../facts/dossier.js';
import { githubRoute } from '../facts/endpoints.js';
import { lookUpRepository } from '../facts/github.js';
import { identityOf } from '../facts/package-identity.js';
import type { Researcher } from '../facts/researcher.js';
import { HOUR_MS } from '../jobs/requests.js';
import type { LookedUp } from './entry-scores.js';
import { rescore } from './rebuild.js';
import type { JobContext } from './run-job.js';

/** What one entry is charged: at most three requests to its registry, and one each to its counter, GitHub and OSV. */
const REQUESTS_PER_ENTRY = 6;
const WANTED_FRESH_MS = 24 * HOUR_MS;
const OTHERS_FRESH_MS = 30 * 24 * HOUR_MS;

/** Undefined for anything but a package with a valid name. */
export async function lookUp(
  researcher: Researcher,
  source: Source,
  signal: AbortSignal,
): Promise<Dossier | undefined> {
  try {
    const pkg = identityOf({ source });
    return pkg ? await researcher.research(pkg, { maxAgeMs: HOUR_MS, signal }) : undefined;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Looks one entry up, if the hour's budget allows. Half of it is kept for installed and opened ones. */
export async function enrichNext(
  researcher: Researcher,
  installed: readonly string[],
  context: JobContext,
): Promise<boolean> {
  const { stores, settings, signal } = context;
  const ago = (ms: number): Date => new Date(Date.now() - ms);
  const budget = settings.crawler.enrichRequestsPerHour;
  const afterNext = ((await stores.findings.enrichedSince(ago(HOUR_MS))) + 1) * REQUESTS_PER_ENTRY;
  if (afterNext > budget) return false;
  const next = await stores.entries.nextToEnrich(installed, {
    wantedBefore: ago(WANTED_FRESH_MS),
    othersBefore: ago(OTHERS_FRESH_MS),
  });
  if (!next || (!next.isWanted && afterNext > budget / 2)) return false;
  const dossier = await lookUp(researcher, next.source, signal);
  const path = dossier ? null : next.repository;
  const ofRepository = async (at: string): Promise<LookedUp['repository']> => ({
    ...(await researcher.find(githubRoute(context), at, { maxAgeMs: HOUR_MS, signal }, (ask) =>
      lookUpRepository(ask, at),
    )),
    path: at,
  });
  await stores.findings.saveLookUp(
    next.source,
    path === null ? { dossier } : { repository: await ofRepository(path) },
  );
  await rescore(stores, await stores.entries.launching(next.source), signal);
  return true;
}
