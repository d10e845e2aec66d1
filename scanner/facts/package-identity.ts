import { InputError } from '../../core/model/errors.js';
import type { ScanTarget } from '../../core/model/scan.js';
import { parseNpmSpec } from '../../core/sandbox/install/npm-spec.js';
import { quoted } from '../../core/text/printable.js';

export type Ecosystem = 'npm' | 'pypi';

export interface PackageIdentity {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  /** A version or `latest`; on npm also a range or another tag. */
  readonly wanted: string;
  /** An installed version exists, even where a mirror does not list it. */
  readonly isInstalled: boolean;
}

const NAMES: Readonly<Record<Ecosystem, RegExp>> = {
  npm: /^(?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~-]*$/,
  pypi: /^[a-z0-9][a-z0-9-]*$/,
};
const MAX_NAME_LENGTH = 214;

/** Null for a server that is not a package. A name that passes is safe to put in a URL's path. */
export function identityOf({
  source,
  installed,
}: Pick<ScanTarget, 'source' | 'installed'>): PackageIdentity | null {
  const { kind: ecosystem, reference } = source;
  if (ecosystem !== 'npm' && ecosystem !== 'pypi') return null;
  const spec = ecosystem === 'npm' ? parseNpmSpec(reference) : parsePypiSpec(reference);
  const written = installed?.name ?? spec.name;
  // PEP 503: on PyPI, case and the kind of punctuation make no difference.
  const name = ecosystem === 'npm' ? written : written.toLowerCase().replace(/[-_.]+/g, '-');
  if (name.length > MAX_NAME_LENGTH || !NAMES[ecosystem].test(name))
    throw new InputError(`${quoted(written)} is not a valid name for a package.`);
  return { ecosystem, name, wanted: installed?.version ?? spec.range, isInstalled: installed !== undefined };
}

function parsePypiSpec(reference: string): { name: string; range: string } {
  const [name = '', range = 'latest'] = reference.replace(/\[.*\]/, '').split(/==|@/);
  return { name, range };
}

/** The reference that installs exactly `version`, with any extras that the original asks for. */
export function pinnedReference(ecosystem: Ecosystem, reference: string, version: string): string {
  if (ecosystem === 'npm') return `${parseNpmSpec(reference).name}@${version}`;
  return `${reference.replace(/(==|@).*/, '')}${version === 'latest' ? '' : `==${version}`}`;
}
