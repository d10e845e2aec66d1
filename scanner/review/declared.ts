import type { Input, Package, ServerJson } from '../../core/model/server-json.js';
import type { Fields } from '../../core/model/unchecked.js';
import { bareUrl } from '../../core/server-json/bare-url.js';
import { imageOf } from '../../core/server-json/image.js';
import { quoted } from '../../core/text/printable.js';
import { fieldsOf, listOf } from '../facts/fields.js';
import { githubPathOf } from '../facts/github.js';
import type { Entry } from './entry.js';

/** Anything that a user may be asked to fill in. */
export interface Setting extends Input {
  readonly kind: 'variable' | 'header' | 'argument' | 'placeholder';
  readonly name: string;
}

interface Permissions {
  readonly paths: readonly string[];
  readonly hosts: readonly string[];
  readonly ports: readonly string[];
  readonly scopes: readonly string[];
  readonly isNetworkOpen: boolean;
  readonly isPrivileged: boolean;
}

/** ToolHive's stand-in for a list that is known only once the server runs. */
const UNKNOWN_TOOLS = 'set_during_runtime';

export function textsOf(value: unknown): string[] {
  return [value]
    .flat()
    .flatMap((item) => (typeof item === 'string' || typeof item === 'number' ? String(item) : []));
}

export function blockOf({ extension }: Entry): Fields {
  return extension?.fields ?? {};
}

export function advertisedTools(entry: Entry): string[] {
  return textsOf(blockOf(entry).tools).filter((name) => name !== UNKNOWN_TOOLS);
}

export function permissionsOf(entry: Entry): Permissions {
  const block = blockOf(entry);
  const permissions = fieldsOf(block.permissions);
  const outbound = fieldsOf(fieldsOf(permissions.network).outbound);
  return {
    paths: [...textsOf(permissions.read), ...textsOf(permissions.write)],
    hosts: textsOf(outbound.allow_host),
    ports: textsOf(outbound.allow_port),
    scopes: textsOf(fieldsOf(block.oauth_config).scopes),
    isNetworkOpen: Boolean(outbound.insecure_allow_all),
    isPrivileged: Boolean(permissions.privileged),
  };
}

export function settingsOf(entry: Entry): Setting[] {
  const { packages, remotes } = entry.server;
  const headers = [...packages.map(({ transport }) => transport), ...remotes].flatMap(
    (item) => item.headers ?? [],
  );
  const inputs: Setting[] = [
    ...packages
      .flatMap((pkg) => pkg.environmentVariables)
      .map((input) => ({ ...input, kind: 'variable' }) as const),
    ...listOf(blockOf(entry).env_vars).map(toolhiveVariable),
    ...headers.map((input) => ({ ...input, kind: 'header' }) as const),
    ...packages
      .flatMap((pkg) => [...pkg.runtimeArguments, ...pkg.packageArguments])
      .map((input) => ({ ...input, kind: 'argument', name: input.name ?? input.valueHint ?? '' }) as const),
  ];
  const placeholders = [...inputs, ...remotes].flatMap((owner) =>
    Object.entries(owner.variables ?? {}).map(([name, input]): Setting => {
      const isSecret = input.isSecret ?? ('isSecret' in owner ? owner.isSecret : undefined);
      return { ...input, isSecret, kind: 'placeholder', name };
    }),
  );
  return [...inputs, ...placeholders];
}

function toolhiveVariable(value: unknown): Setting {
  const { name, secret, required, default: fallback } = fieldsOf(value);
  return {
    kind: 'variable',
    name: textsOf(name)[0] ?? '',
    default: textsOf(fallback)[0],
    isSecret: secret === true || undefined,
    isRequired: required === true || undefined,
  };
}

export function settingName({ kind, name }: Setting): string {
  return name ? `${kind} ${quoted(name)}` : `unnamed ${kind}`;
}

/** What a package is, apart from its version. */
export function packageName(pkg: Package): string {
  if (pkg.registryType === 'oci') return imageOf(pkg).name;
  // A bundle's address holds its version, so the project that publishes it stands for it.
  return pkg.registryType === 'mcpb' ? bareUrl(pkg.identifier).split('/', 5).join('/') : pkg.identifier;
}

export function packageVersion(pkg: Package): string | undefined {
  if (pkg.registryType !== 'oci') return pkg.version;
  const { tag, digest } = imageOf(pkg);
  return tag ?? digest;
}

/** The version that a release of its source would be tagged with. */
export function releasedVersion({ packages: [first], version }: ServerJson): string {
  return (first && packageVersion(first)) ?? version;
}

/** Tags are written `1.2.3`, `v1.2.3`, or in a monorepo `name@1.2.3` and `name-v1.2.3`. */
export function isTagOf(tag: string, version: string): boolean {
  const bare = version.replace(/^v/, '');
  return bare !== '' && tag.endsWith(bare) && /(^|[@/_-])v?$/.test(tag.slice(0, -bare.length));
}

/** The same for every way of writing one repository's address. */
export function repositoryKey(url: string): string {
  const elsewhere = bareUrl(url)
    .replace(/^[\w+]+:\/\/|^git@/, '')
    .replace(':', '/')
    .replace(/(\.git)?\/?$/, '');
  return (githubPathOf(url) ?? elsewhere).toLowerCase();
}

export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname : '';
}

/** A website as people write it in a profile, with or without a scheme. */
export function domainOf(site: string): string {
  return hostOf(site.includes('://') ? site : `https://${site}`).replace(/^www\./, '');
}

export function isWithin(host: string, domain: string): boolean {
  return domain !== '' && `.${host}`.endsWith(`.${domain}`);
}

/** Splits at punctuation and at a change of case. */
export function wordsOf(text: string): string[] {
  return (
    text
      .replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  );
}

/** The words in what a server and its packages are called. */
export function namingWords(server: ServerJson): string[] {
  const packages = server.packages.map((pkg) => packageName(pkg).split('/').at(-1) ?? '');
  return [shortName(server), server.title ?? '', ...packages].flatMap(wordsOf);
}

/** The part of a server's name after its namespace. */
export function shortName({ name }: ServerJson): string {
  return name.slice(name.lastIndexOf('/') + 1);
}
