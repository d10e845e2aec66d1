import semver from 'semver';
import type { LaunchOption } from '../../../core/model/catalog.js';
import type { Package, Remote, ServerJson } from '../../../core/model/server-json.js';
import { serverSpecSchema, type Source } from '../../../core/model/server.js';
import { imageOf } from '../../../core/server-json/image.js';
import { quoted } from '../../../core/text/printable.js';

const PUBLIC_HOSTS = /^https?:\/\/((registry\.|www\.)?npmjs\.(org|com)|(www\.)?pypi\.org)(\/|$)/i;
const PYPI_VERSION = /^v?\d[\w.!+-]*$/;
const MAX_REFERENCE_LENGTH = 600;

/** One way to run a server. */
export interface Launch extends LaunchOption {
  readonly from: Package | Remote;
  /** With no version where the entry gives no exact one. Null where it is unsupported. */
  readonly source: Source | null;
  /** The same for every version. */
  readonly key: string;
  /** Of a package, where it is exact; an image's tag. */
  readonly version?: string;
}

export function launchesOf({ packages, remotes }: ServerJson): Launch[] {
  return [...packages.map(fromPackage), ...remotes.map(fromRemote)];
}

export function defaultLaunch(launches: readonly Launch[]): Launch | undefined {
  return launches.find(({ source }) => source !== null);
}

/** What identifies a package or an address, whatever its version and spelling. */
export function launchKeyOf({ kind, reference }: { kind: string; reference: string }): string {
  const lower = reference.toLowerCase().slice(0, MAX_REFERENCE_LENGTH);
  if (kind === 'npm') return `npm:${lower.replace(/(?<!^)@.*/, '')}`;
  if (kind === 'pypi') return `pypi:${lower.replace(/[[=@].*/, '').replace(/[-_.]+/g, '-')}`;
  if (kind === 'image')
    return `image:${lower
      .replace(/@.*/, '')
      .replace(/:[^:/]*$/, '')
      .replace(/^(index\.)?docker\.io\//, '')}`;
  return `${kind}:${kind === 'url' ? lower.replace(/[?#].*/s, '').replace(/\/$/, '') : lower}`;
}

function fromPackage(from: Package): Launch {
  const { registryType, identifier, registryBaseUrl, transport, version = '' } = from;
  if (registryType === 'oci') {
    const { reference, tag } = imageOf(from);
    return { ...checked({ kind: 'image', reference }), from, version: tag };
  }
  const key = launchKeyOf({ kind: registryType, reference: identifier });
  const refused = (unsupported: string): Launch => ({
    label: `${registryType} ${identifier}`,
    unsupported,
    from,
    source: null,
    key,
  });
  if (registryType !== 'npm' && registryType !== 'pypi')
    return refused(`Gatehouse runs npm and PyPI packages and images, not ${quoted(registryType)} packages.`);
  if (registryBaseUrl !== undefined && !PUBLIC_HOSTS.test(registryBaseUrl)) {
    const reason = `It is from ${quoted(registryBaseUrl)}, and a package of that name elsewhere could be anyone's.`;
    return {
      ...refused(reason),
      key: launchKeyOf({ kind: 'elsewhere', reference: `${registryBaseUrl} ${key}` }),
    };
  }
  if (transport.type !== 'stdio')
    return refused('It speaks HTTP, which Gatehouse supports for images but not for packages.');
  const exact =
    (registryType === 'npm' ? semver.valid(version) : PYPI_VERSION.exec(version)?.[0]) ?? undefined;
  const name = identifier.replace(/(?<!^)@[^/:]*$|==.*/, '');
  const reference = exact === undefined ? name : `${name}${registryType === 'npm' ? '@' : '=='}${exact}`;
  return { ...checked({ kind: registryType, reference }), from, version: exact };
}

function fromRemote(from: Remote): Launch {
  const source = { kind: 'url', reference: from.url } as const;
  const launch = checked(source, from.url.replace(/\{[^{}]*\}/g, '0'));
  if (/^https:\/\//i.test(from.url)) return { ...launch, from };
  return { ...launch, from, source: null, unsupported: 'It is not an https address.' };
}

function checked(source: Source, sample = source.reference): Omit<Launch, 'from'> {
  const { kind, reference } = source;
  const isValid =
    reference.length <= MAX_REFERENCE_LENGTH && serverSpecSchema.safeParse({ [kind]: sample }).success;
  return {
    label: `${kind} ${reference}`,
    key: launchKeyOf(source),
    source: isValid ? source : null,
    unsupported: isValid ? null : `${quoted(reference)} is not a valid ${kind} reference.`,
  };
}
