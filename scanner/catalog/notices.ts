import semver from 'semver';
import type { CatalogNotice, CatalogWatcher, InstalledServer } from '../../core/model/catalog.js';
import { quoted } from '../../core/text/printable.js';
import type { ClaimedListing, Versions } from './claim-store.js';
import type { StoredClaim } from './claim.js';
import { type Launch, launchesOf, launchKeyOf } from './launch/options.js';
import type { Stores } from './stores.js';

type Notice = Omit<CatalogNotice, 'server'> & { readonly key: string };

/** Tells the gateway what the sources now say about its servers. Returns the ids of the entries that are installed. */
export async function giveNotices({ claims, memos }: Stores, watcher: CatalogWatcher): Promise<string[]> {
  const entryIds: string[] = [];
  for (const server of watcher.installed()) {
    const listings = await claims.naming([launchKeyOf(server.source)]);
    if (listings.length === 0) continue;
    entryIds.push(...listings.flatMap(({ entryId }) => entryId ?? []));
    // A package that is still being installed has no version to speak of.
    if (server.version === undefined && ['npm', 'pypi'].includes(server.source.kind)) continue;
    const notices = noticesFor(server, listings);
    const given = await memos.noticesGiven(server.id);
    const keys = notices.map(({ key }) => key);
    for (const { key, ...notice } of notices)
      if (!given.includes(key)) await watcher.notify({ ...notice, server });
    if (keys.join() !== given.join()) await memos.setNoticesGiven(server.id, keys);
  }
  return entryIds;
}

export function noticesFor(
  server: InstalledServer,
  listings: readonly Pick<ClaimedListing, 'versions'>[],
): Notice[] {
  const key = launchKeyOf(server.source);
  const launchIn = ({ claim }: StoredClaim): Launch | undefined =>
    launchesOf(claim.server).find((launch) => launch.key === key);
  const isInstalled = (claim: StoredClaim): boolean => {
    const launch = launchIn(claim);
    return server.version === undefined
      ? launch?.source?.reference === server.source.reference
      : launch?.version === server.version;
  };
  // Where the installed version is not listed, the listing as a whole speaks for it.
  const standings = listings.map(({ versions }) => versions.find(isInstalled) ?? versions[0]);
  // A server that was renamed leaves its old name behind, which says nothing against it.
  const withdrawn = standings.filter(
    ({ source }) => !standings.some((other) => other.source === source && other.status === 'active'),
  );
  const worst = withdrawn.find(({ status }) => status === 'deleted') ?? withdrawn[0];

  const newerIn = (versions: Versions): string | undefined => {
    const [current] = versions;
    const launch =
      current.status === 'active' && server.source.kind !== 'url' ? launchIn(current) : undefined;
    if (!launch || isInstalled(current)) return undefined;
    const own = server.version ?? /:([^:/@]+)$/.exec(server.source.reference.replace(/@.*/, ''))?.[1];
    const [offered, running] = [launch.version, own].map((text) => semver.parse(text) ?? semver.coerce(text));
    if (offered && running) return semver.gt(offered, running) ? launch.version : undefined;
    return server.source.kind === 'image' && versions.some(isInstalled)
      ? current.claim.server.version
      : undefined;
  };
  const [update] = listings.flatMap(({ versions }) => {
    const version = newerIn(versions);
    return version === undefined ? [] : { version, source: versions[0].source };
  });

  const notices: Notice[] = [];
  if (worst) {
    const { source, status, claim } = worst;
    const why = claim.statusMessage === undefined ? '' : ` It says: ${quoted(claim.statusMessage)}`;
    const message = `"${server.name}" is listed as ${status} by ${source}, under the name ${quoted(claim.server.name)}.${why}`;
    notices.push({
      kind: status === 'deleted' ? 'server-deleted' : 'server-deprecated',
      key: `${status} ${server.version}`,
      message,
    });
  }
  if (update) {
    const installed = server.version === undefined ? '' : `; ${server.version} is installed`;
    const message = `${update.source} lists version ${quoted(update.version)} of "${server.name}"${installed}.`;
    notices.push({ kind: 'server-update', key: `update ${update.version}`, message });
  }
  return notices;
}
