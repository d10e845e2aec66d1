import { OperatorError } from '../../core/model/errors.js';
import type { SandboxSettings } from '../../core/model/sandbox.js';
import type { FactSourceId, ScannerSettings } from '../../core/model/scan.js';
import { webUrl } from '../../core/model/urls.js';
import type { TlsSettings } from '../../core/net/guarded-dispatcher.js';
import { readNpmConfig } from '../../core/net/npm-config.js';
import { splitCredentials } from '../../core/sandbox/install/registry-client.js';
import { npmAccess, readPem } from './npm-access.js';
import type { PackageIdentity } from './package-identity.js';
import { SOURCE_TERMS } from './source-terms.js';

export interface EndpointOptions {
  readonly settings: ScannerSettings;
  /** Where packages are installed from, which is where they are looked up unless an endpoint is set. */
  readonly registries?: SandboxSettings['registries'];
  readonly hostEnv: NodeJS.ProcessEnv;
}

/** Holds secrets. */
export interface Endpoint {
  /** Ends in a slash, and has no credentials in it. */
  readonly base: URL;
  readonly authorization?: string;
  readonly tls?: TlsSettings;
  readonly proxyEnv: NodeJS.ProcessEnv;
}

/** Where one source is asked, or the sentence that says why it is not. */
export type Route = { readonly source: FactSourceId } & (
  { readonly endpoint: Endpoint } | { readonly skipped: string; readonly isOff?: true }
);

export type Routes = Readonly<Record<'registry' | 'downloads' | 'github' | 'osv', Route>>;

/** Where to ask about a package. The name of one from another registry reaches no public source unasked. */
export async function routesFor(pkg: PackageIdentity, options: EndpointOptions): Promise<Routes> {
  const { endpoints } = options.settings;
  const home = await registryOf(pkg, options);
  const isPublic = 'endpoint' in home && home.endpoint.base.origin === SOURCE_TERMS[pkg.ecosystem].publicUrl;

  const byName = (source: FactSourceId): Route => {
    const { publicUrl } = SOURCE_TERMS[source];
    const skipped = `The package is not from the public registry, so its name is not sent to ${new URL(publicUrl).host} unless scanner.endpoints.${source} says so.`;
    const address = endpoints[source] ?? (isPublic ? publicUrl : undefined);
    return unlessOff(source, options, () =>
      address === undefined ? { source, skipped } : { source, endpoint: endpointAt(address, options) },
    );
  };
  return {
    registry: unlessOff(pkg.ecosystem, options, () => home),
    downloads: byName(pkg.ecosystem === 'npm' ? 'npmDownloads' : 'pypistats'),
    osv: byName('osv'),
    github: githubRoute(options),
  };
}

export function githubRoute(options: EndpointOptions): Route {
  return unlessOff('github', options, () => github(options));
}

/** For a question that gives away no private name. */
export function osvRoute(options: EndpointOptions): Route {
  const address = options.settings.endpoints.osv ?? SOURCE_TERMS.osv.publicUrl;
  return unlessOff('osv', options, () => ({ source: 'osv', endpoint: endpointAt(address, options) }));
}

function unlessOff(source: FactSourceId, { settings }: EndpointOptions, route: () => Route): Route {
  return settings.endpoints[source] === 'off'
    ? { source, skipped: `scanner.endpoints.${source} is off.`, isOff: true }
    : route();
}

async function registryOf(
  { ecosystem: source, name }: PackageIdentity,
  options: EndpointOptions,
): Promise<Route> {
  try {
    return {
      source,
      endpoint: source === 'npm' ? await npmRegistry(name, options) : await pypiIndex(options),
    };
  } catch (error) {
    if (!(error instanceof OperatorError)) throw error;
    return { source, skipped: error.message };
  }
}

function endpointAt(address: string, { hostEnv }: EndpointOptions): Endpoint {
  const { base, headers } = splitCredentials(address);
  return { base, authorization: headers.authorization, proxyEnv: hostEnv };
}

function chosen(address: string | undefined): string | undefined {
  return address === 'off' ? undefined : address;
}

async function npmRegistry(name: string, options: EndpointOptions): Promise<Endpoint> {
  const config = await readNpmConfig(options.hostEnv);
  const scoped = name.startsWith('@') ? config[`@${name.slice(1, name.indexOf('/'))}:registry`] : undefined;
  const address =
    chosen(options.settings.endpoints.npm) ?? scoped ?? options.registries?.npm ?? config.registry;
  if (!webUrl.safeParse(address).success)
    throw new OperatorError(`npm's "registry" setting is not an http or https URL.`);
  return npmAccess(endpointAt(address, options), config);
}

/** An index keeps its JSON API beside its `simple` folder. It is trusted as an install would trust it. */
async function pypiIndex(options: EndpointOptions): Promise<Endpoint> {
  const installsFrom = options.registries?.pypi?.replace(/\/simple\/*$/, '');
  const address = chosen(options.settings.endpoints.pypi) ?? installsFrom ?? SOURCE_TERMS.pypi.publicUrl;
  return { ...endpointAt(address, options), tls: { ca: await readPem(options.hostEnv.SSL_CERT_FILE) } };
}

/** GITHUB_TOKEN was issued for GitHub, so a mirror gets a token only from `scanner.tokens`. */
function github(options: EndpointOptions): Route {
  const { settings, hostEnv } = options;
  const { publicUrl } = SOURCE_TERMS.github;
  const endpoint = endpointAt(settings.endpoints.github ?? publicUrl, options);
  const variable = settings.tokens.github?.slice('${env:'.length, -1);
  if (variable !== undefined && !hostEnv[variable])
    return { source: 'github', skipped: `scanner.tokens.github names ${variable}, which is not set.` };
  const ambient = endpoint.base.origin === publicUrl ? hostEnv.GITHUB_TOKEN : undefined;
  const token = (variable === undefined ? ambient : hostEnv[variable])?.trim();
  return { source: 'github', endpoint: token ? { ...endpoint, authorization: `Bearer ${token}` } : endpoint };
}
