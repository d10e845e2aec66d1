import { OperatorError } from '../../core/model/errors.js';
import { FetchError } from '../../core/net/guarded-client.js';
import type { Dossier, Finding } from './dossier.js';
import { lookUpDownloads } from './downloads.js';
import { type Endpoint, type EndpointOptions, type Route, routesFor } from './endpoints.js';
import type { FactCache, Sighting } from './fact-cache.js';
import { type Ask, FactSource } from './fact-source.js';
import { githubPathOf, lookUpRepository, type Repository } from './github.js';
import { LookupError } from './lookup-error.js';
import { lookUpNpm } from './npm.js';
import { type Advisories, lookUpAdvisories } from './osv.js';
import type { PackageIdentity } from './package-identity.js';
import { lookUpPypi } from './pypi.js';
import type { Release } from './release.js';
import { SOURCE_TERMS } from './source-terms.js';

export interface Inquiry {
  /** An answer younger than this is used without asking again. */
  readonly maxAgeMs: number;
  readonly signal: AbortSignal;
}

/** Asks every source about a package, each as soon as its question is known. */
export class Researcher {
  private readonly sources = new Map<string, FactSource>();

  constructor(
    private readonly options: EndpointOptions,
    private readonly cache: FactCache,
  ) {}

  /** A source that fails costs only its own facts, and only those never seen before. */
  async research(pkg: PackageIdentity, inquiry: Inquiry): Promise<Dossier> {
    const routes = await routesFor(pkg, this.options);

    const entry = this.findRelease(routes.registry, pkg, inquiry);
    const version = pkg.isInstalled ? Promise.resolve(pkg.wanted) : entry.then(({ facts }) => facts?.version);
    const [release, downloads, repository, advisories] = await Promise.all([
      entry,
      this.find(routes.downloads, pkg.name, inquiry, (ask) => lookUpDownloads(ask, pkg)),
      entry.then(({ facts }) => this.findRepository(routes.github, facts, inquiry)),
      version.then((known) => this.findAdvisories(routes.osv, pkg, known, inquiry)),
    ]);
    return { package: pkg, release, downloads, repository, advisories };
  }

  async close(): Promise<void> {
    await Promise.allSettled([...this.sources.values()].map((source) => source.close()));
  }

  findRelease(route: Route, pkg: PackageIdentity, inquiry: Inquiry): Promise<Finding<Release>> {
    return this.find<Release>(route, `${pkg.name}@${pkg.wanted}`, inquiry, async (ask, known) => {
      const release = await (pkg.ecosystem === 'npm' ? lookUpNpm : lookUpPypi)(ask, pkg);
      // A version that was withdrawn must not inherit the good name of the latest one.
      if (known?.version === pkg.wanted && release.version !== pkg.wanted)
        throw new LookupError('missing', `it no longer lists version ${pkg.wanted}`);
      return release;
    });
  }

  private async findRepository(
    route: Route,
    release: Release | undefined,
    inquiry: Inquiry,
  ): Promise<Finding<Repository>> {
    if (release?.repository === undefined) return unseen(route, 'No registry entry says where it is.');
    if (release.repository === null) return unseen(route, 'The package names no repository.');
    const path = githubPathOf(release.repository);
    if (path === null) return unseen(route, 'Its repository is not on GitHub.');
    return this.find(route, path.toLowerCase(), inquiry, (ask) => lookUpRepository(ask, path));
  }

  async findAdvisories(
    route: Route,
    pkg: PackageIdentity,
    version: string | undefined,
    inquiry: Inquiry,
  ): Promise<Finding<Advisories>> {
    if (version === undefined) return unseen(route, 'No registry entry says which version is meant.');
    const question = `${pkg.ecosystem}:${pkg.name}@${version}`;
    return this.find(route, question, inquiry, (ask) => lookUpAdvisories(ask, pkg, version));
  }

  /** Puts one question to one source, within its limits, unless the answer is known. */
  async find<Facts extends object>(
    route: Route,
    question: string,
    { maxAgeMs, signal }: Inquiry,
    lookUp: (ask: Ask, known: Facts | undefined) => Promise<Facts>,
  ): Promise<Finding<Facts>> {
    if ('skipped' in route && route.isOff) return unseen(route, route.skipped);
    const { source } = route;
    const { subject, keepMs = 0 } = SOURCE_TERMS[source];
    // Not keyed by address: moving to a mirror that is down must not wipe out what was known.
    const key = `${source} ${question}`;
    const known = (await this.cache.get(key)) as Sighting<Facts> | undefined;
    const lastKnown = { source, seenAt: null, ...known };
    if ('skipped' in route) return { ...lastKnown, problem: route.skipped };
    if (known && Date.now() - Date.parse(known.seenAt) < Math.max(maxAgeMs, keepMs))
      return { ...lastKnown, problem: null };

    try {
      const line = this.lineTo(route, route.endpoint);
      const answer = await lookUp((path, details = {}) => line.ask(path, details, signal), known?.facts);
      // What an answer leaves unsaid, as a trimming mirror does, stays as it was last known.
      const said = Object.entries(answer).filter(([, value]) => value !== undefined);
      const facts = { ...known?.facts, ...Object.fromEntries(said) } as Facts;
      const sighting = { facts, seenAt: new Date().toISOString() };
      await this.cache.set(key, sighting);
      return { source, ...sighting, problem: null };
    } catch (error) {
      if (error instanceof OperatorError) return { ...lastKnown, problem: error.message };
      if (!(error instanceof LookupError || error instanceof FetchError)) throw error;
      const problem = `Cannot get ${subject} from ${route.endpoint.base.host}: ${error.message}.`;
      return { ...lastKnown, problem, fault: error instanceof LookupError ? error.fault : 'outage' };
    }
  }

  private lineTo({ source }: Route, endpoint: Endpoint): FactSource {
    // npm's configuration is read for each scan, so a renewed token needs no restart.
    const key = JSON.stringify([source, endpoint]);
    const line = this.sources.get(key) ?? new FactSource(endpoint, SOURCE_TERMS[source]);
    this.sources.set(key, line);
    return line;
  }
}

function unseen({ source }: Route, problem: string): Finding<never> {
  return { source, seenAt: null, problem };
}
