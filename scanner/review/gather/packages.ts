import { InputError } from '../../../core/model/errors.js';
import type { Package, ServerJson } from '../../../core/model/server-json.js';
import { quoted } from '../../../core/text/printable.js';
import { osvRoute, routesFor } from '../../facts/endpoints.js';
import type { Tags } from '../../facts/github-history.js';
import { type OsvQuery, queryOsv } from '../../facts/osv.js';
import { type Ecosystem, identityOf, type PackageIdentity } from '../../facts/package-identity.js';
import { SOURCE_TERMS } from '../../facts/source-terms.js';
import { hostOf, isTagOf, packageName, packageVersion } from '../declared.js';
import {
  isOnNpmOrPypi,
  type PackageEvidence,
  releaseOf,
  type Seen,
  type Unchecked,
  unchecked,
} from '../evidence.js';
import { find, type ReviewInquiry, seen } from './inquiry.js';

type RegistryEvidence = Partial<Omit<PackageEvidence, 'package'>>;

/** Registries that only OSV is asked about. */
const OSV_ONLY: ReadonlyMap<string, { ecosystem: string; host: string }> = new Map([
  ['nuget', { ecosystem: 'NuGet', host: 'api.nuget.org' }],
  ['cargo', { ecosystem: 'crates.io', host: 'crates.io' }],
]);

export function unseenPackage(why: Unchecked): RegistryEvidence {
  return { release: why, advisories: why };
}

/** Gives nothing for an image or a bundle. */
export async function findInRegistry(inquiry: ReviewInquiry, pkg: Package): Promise<RegistryEvidence> {
  const { registryType: kind, registryBaseUrl, identifier: name, version } = pkg;
  const isRead = isOnNpmOrPypi(kind);
  const home = isRead ? { ecosystem: kind, host: hostOf(SOURCE_TERMS[kind].publicUrl) } : OSV_ONLY.get(kind);
  if (!home) return {};
  // The same name in the public registry would be somebody else's package.
  if (registryBaseUrl !== undefined && hostOf(registryBaseUrl) !== home.host)
    return unseenPackage(
      unchecked(
        `${quoted(name)} comes from ${quoted(hostOf(registryBaseUrl))}, which a review does not ask.`,
      ),
    );
  if (isRead) {
    const identity = tryIdentity(kind, pkg);
    return identity
      ? findRelease(inquiry, identity)
      : unseenPackage(unchecked(`${quoted(name)} cannot be looked up by that name.`));
  }
  if (version === undefined) return { advisories: unchecked(`${quoted(name)} names no version.`) };
  const query = { package: { name, ecosystem: home.ecosystem }, version };
  return { advisories: await askOsv(inquiry, query, quoted(`${name} ${version}`)) };
}

export async function findOlderRelease(
  inquiry: ReviewInquiry,
  pkg: Package,
  older: ServerJson | undefined,
): Promise<PackageEvidence['release']> {
  const before = older?.packages.find(
    ({ registryType, identifier }) => registryType === pkg.registryType && identifier === pkg.identifier,
  );
  return before && before.version !== pkg.version
    ? (await findInRegistry(inquiry, before)).release
    : undefined;
}

/** OSV knows no images or bundles, but it does know the commit that their version was tagged on. */
export async function findAdvisoriesOfSource(
  inquiry: ReviewInquiry,
  pkg: Package,
  tags: Seen<Tags>,
  serverVersion: string,
): Promise<PackageEvidence['advisories']> {
  if ('status' in tags) return tags;
  const version = packageVersion(pkg) ?? (pkg.registryType === 'oci' ? '' : serverVersion);
  const tag = tags.facts.tags.find(({ name }) => isTagOf(name, version));
  if (!tag)
    return unchecked(
      `No tag in the repository says which source ${quoted(packageName(pkg))} was built from.`,
    );
  return askOsv(inquiry, { commit: tag.commit }, `The source at ${quoted(tag.name)}`);
}

async function findRelease(inquiry: ReviewInquiry, pkg: PackageIdentity): Promise<RegistryEvidence> {
  const { researcher, options } = inquiry;
  const routes = await routesFor(pkg, options);
  const entry = await researcher.findRelease(routes.registry, pkg, inquiry);
  const release = entry.fault === 'missing' ? { facts: { missing: entry.problem ?? '' } } : seen(entry);
  // Malware is taken out of its registry, and OSV still knows of it.
  const version =
    releaseOf({ release })?.version ?? (/^\d[\w.!+-]*$/.test(pkg.wanted) ? pkg.wanted : undefined);
  const found = seen(await researcher.findAdvisories(routes.osv, pkg, version, inquiry));
  return { release, advisories: about(quoted(`${pkg.name} ${version}`), found) };
}

async function askOsv(
  inquiry: ReviewInquiry,
  query: OsvQuery,
  of: string,
): Promise<PackageEvidence['advisories']> {
  return about(
    of,
    await find(inquiry, osvRoute(inquiry.options), JSON.stringify(query), (ask) => queryOsv(ask, query)),
  );
}

function about<Facts>(of: string, found: Seen<Facts>): Seen<Facts & { of: string }> {
  return 'facts' in found ? { facts: { ...found.facts, of } } : found;
}

function tryIdentity(kind: Ecosystem, { identifier, version }: Package): PackageIdentity | null {
  try {
    const identity = identityOf({ source: { kind, reference: identifier } });
    return identity && { ...identity, wanted: version ?? 'latest' };
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
