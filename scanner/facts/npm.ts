import { z } from 'zod';
import { settlesWithin, untilAborted } from '../../core/async/deadline.js';
import { OperatorError } from '../../core/model/errors.js';
import { readNpmConfig, type NpmConfig } from '../../core/net/npm-config.js';
import type { SafetyFacts } from '../scores/safety-facts.js';
import { npmAddresses, type NpmEndpoints } from './npm-addresses.js';
import { readPackument } from './npm-packument.js';
import { fetchRegistryJson } from './registry-json.js';

export interface NpmPackage {
  readonly name: string;
  readonly version: string;
}

export interface NpmLookupOptions {
  readonly endpoints: NpmEndpoints;
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly signal?: AbortSignal;
}

/** A package with thousands of releases has a document of some tens of megabytes. */
const METADATA_LIMITS = { deadlineMs: 30_000, maxBytes: 128 * 1024 * 1024 };
const DOWNLOADS_LIMITS = { deadlineMs: 5_000, maxBytes: 64 * 1024 };
/** A firewall that admits only the registry may drop other packets silently, so the default counter is not waited out. */
const DEFAULT_COUNTER_GRACE_MS = 300;

const downloadsSchema = z.object({ downloads: z.int().nonnegative() });

async function weeklyDownloads(
  url: string | null,
  config: NpmConfig,
  signal: AbortSignal,
): Promise<number | undefined> {
  if (url === null) return undefined;
  const answer = await fetchRegistryJson({
    url,
    subject: 'downloads',
    config,
    signal,
    ...DOWNLOADS_LIMITS,
  }).catch(() => null);
  return downloadsSchema.safeParse(answer).data?.downloads;
}

export async function lookUpNpmFacts(
  { name, version }: NpmPackage,
  options: NpmLookupOptions,
): Promise<SafetyFacts> {
  const { endpoints, signal } = options;
  const config = await readNpmConfig(options.hostEnv);
  const addresses = npmAddresses(name, endpoints, config);
  const counting = new AbortController();
  const downloads = weeklyDownloads(addresses.downloads, config, counting.signal);
  try {
    const subject = `the metadata of ${name}`;
    const url = addresses.metadata;
    const facts = readPackument(
      await fetchRegistryJson({ url, subject, config, signal, ...METADATA_LIMITS }),
      version,
    );
    if (facts === null)
      throw new OperatorError(
        `Cannot get ${subject} from ${new URL(url).host}: its answer lists neither version ${version} nor a latest version.`,
      );

    const patience =
      endpoints.npmDownloads === undefined ? DEFAULT_COUNTER_GRACE_MS : DOWNLOADS_LIMITS.deadlineMs;
    const counted = await settlesWithin(signal ? untilAborted(downloads, signal) : downloads, patience);
    signal?.throwIfAborted();
    return { ...facts, name, archived: undefined, weeklyDownloads: counted ? await downloads : undefined };
  } finally {
    counting.abort();
  }
}
