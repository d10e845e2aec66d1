import { isDeepStrictEqual } from 'node:util';
import type { Package } from '../../core/model/server-json.js';
import { bareUrl } from '../../core/server-json/bare-url.js';
import { quoted } from '../../core/text/printable.js';
import {
  advertisedTools,
  blockOf,
  hostOf,
  packageName,
  packageVersion,
  permissionsOf,
  repositoryKey,
  settingName,
  settingsOf,
} from './declared.js';
import type { Entry } from './entry.js';
import { names, without } from './rule.js';

/** What a server is. If any of it is new, the older file vouches for nothing. */
function identityOf({ server }: Entry): string[] {
  return [
    `the name ${quoted(server.name)}`,
    server.repository ? `the repository ${quoted(repositoryKey(server.repository.url))}` : 'no repository',
    ...server.packages.map((pkg) => `the ${quoted(pkg.registryType)} package ${quoted(packageName(pkg))}`),
    ...server.packages.flatMap(({ registryBaseUrl: url, registryType }) =>
      url && registryType !== 'oci' ? `the registry ${quoted(bareUrl(url))}` : [],
    ),
    ...server.remotes.map(({ url }) => `a remote at ${quoted(hostOf(url) || bareUrl(url))}`),
  ];
}

export function newIdentity(older: Entry, entry: Entry): string[] {
  return without(identityOf(entry), identityOf(older));
}

interface VersionChange {
  readonly of: string;
  readonly from: string;
  readonly to: string;
}

export function versionChanges(older: Entry, entry: Entry): VersionChange[] {
  const packages = entry.server.packages.flatMap((pkg) => {
    const before = older.server.packages.find((other) => packageName(other) === packageName(pkg));
    const [from = 'none', to = 'none'] = [before && packageVersion(before), packageVersion(pkg)];
    return before ? { of: quoted(packageName(pkg)), from, to } : [];
  });
  const own = { of: 'The entry', from: older.server.version, to: entry.server.version };
  return [own, ...packages].filter(({ from, to }) => from !== to);
}

export function transportsOf({ server }: Entry): string[] {
  return [...server.packages.map(({ transport }) => transport), ...server.remotes].map(({ type, url }) =>
    url === undefined ? type : `${type} at ${bareUrl(url)}`,
  );
}

const LISTS: Readonly<Record<string, (entry: Entry) => readonly string[]>> = {
  Packages: ({ server }) => server.packages.map(packageName),
  Transports: transportsOf,
  Tools: advertisedTools,
  Settings: (entry) => settingsOf(entry).flatMap(({ name }) => name || []),
  Hosts: (entry) => permissionsOf(entry).hosts,
  Ports: (entry) => permissionsOf(entry).ports,
  Paths: (entry) => permissionsOf(entry).paths,
  Scopes: (entry) => permissionsOf(entry).scopes,
};

/** The members that differ, by name alone: a value may be a secret. */
function differingKeys(before: object, after: object): string[] {
  const [old, now] = [new Map(Object.entries(before)), new Map(Object.entries(after))];
  return [...new Set([...old.keys(), ...now.keys()])].filter(
    (key) => !isDeepStrictEqual(old.get(key), now.get(key)),
  );
}

function otherFields(entry: Entry): object {
  const { packages, remotes, version: _version, _meta, ...own } = entry.server;
  const { tools: _tools, ...block } = blockOf(entry);
  const each = (pick: (pkg: Package) => unknown): unknown[] => packages.map(pick);
  return {
    ...block,
    ...own,
    status: own.status ?? block.status,
    identifier: each(({ identifier }) => identifier),
    fileSha256: each(({ fileSha256 }) => fileSha256),
    runtimeHint: each(({ runtimeHint }) => runtimeHint),
    runtimeArguments: each(({ runtimeArguments }) => runtimeArguments),
    packageArguments: each(({ packageArguments }) => packageArguments),
    url: remotes.map(({ url }) => url),
  };
}

export function describeChanges(older: Entry, entry: Entry): string[] {
  const lists = Object.entries(LISTS).flatMap(([subject, read]) => {
    const [added, removed] = [without(read(entry), read(older)), without(read(older), read(entry))];
    return [
      ...(added.length > 0 ? [`${subject} added: ${names(added)}.`] : []),
      ...(removed.length > 0 ? [`${subject} removed: ${names(removed)}.`] : []),
    ];
  });
  const before = new Map(settingsOf(older).map((setting) => [settingName(setting), setting]));
  const settings = settingsOf(entry).flatMap((setting) => {
    const keys =
      setting.kind === 'argument' ? [] : differingKeys(before.get(settingName(setting)) ?? setting, setting);
    return keys.length > 0 ? `The ${settingName(setting)} differs in ${names(keys)}.` : [];
  });
  const others = differingKeys(otherFields(older), otherFields(entry));
  return [
    ...versionChanges(older, entry).map(
      ({ of, from, to }) => `${of} goes from ${quoted(from)} to ${quoted(to)}.`,
    ),
    ...lists,
    ...new Set(settings),
    ...(others.length > 0 ? [`Fields that differ: ${names(others)}.`] : []),
  ];
}
