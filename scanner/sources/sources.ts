import { BUILT_IN_SOURCES, type BuiltInSource, type SourceFormat } from '../../core/model/crawl.js';
import { InputError } from '../../core/model/errors.js';
import type { ScannerSettings } from '../../core/model/scan.js';
import { compileGlobs } from '../../core/text/glob.js';
import { quoted } from '../../core/text/printable.js';

export interface CrawlSource {
  readonly key: string;
  readonly format: SourceFormat;
  /** Of its listing, its catalog or its sitemap. */
  readonly url: URL;
  /** The only ones that are ever contacted for it. */
  readonly origins: readonly string[];
  /** The variable that holds its token. */
  readonly tokenVariable?: string;
  readonly isDefault: boolean;
  /** Why it may not be crawled, as a sentence. */
  readonly refusal: string | null;
}

const BUILT_IN: Readonly<Record<BuiltInSource, { format: SourceFormat; url: string }>> = {
  'official-registry': { format: 'registry', url: 'https://registry.modelcontextprotocol.io' },
  'github-registry': { format: 'registry', url: 'https://api.mcp.github.com' },
  'docker-catalog': { format: 'docker', url: 'https://desktop.docker.com' },
  'mcpservers-org': { format: 'sitemap', url: 'https://mcpservers.org' },
};

/** A configured URL is a base, unless it already ends as the document's own does. */
const DOCUMENTS: Readonly<Record<SourceFormat, { path: string; ending: RegExp }>> = {
  registry: { path: '/v0.1/servers', ending: /\/v\d[\d.]*\/servers$/ },
  docker: { path: '/mcp/catalog/v3/catalog.json', ending: /\.(json|ya?ml)$/ },
  sitemap: { path: '/sitemap.xml', ending: /\.xml$/ },
};

const TERMS =
  'mcpservers.org publishes no licence for its directory and limits automated access. Read its terms, then set scanner.sources.mcpservers-org.acknowledgeTerms or pass --acknowledge-terms to "gatehouse crawl".';

export interface Exclusions {
  /** A source's key or a server's name. */
  name(name: string): boolean;
  /** A host, or any domain above it. */
  host(url: URL): boolean;
}

export function exclusionsOf({ crawler }: ScannerSettings): Exclusions {
  const matches = compileGlobs(crawler.exclude.map((pattern) => pattern.toLowerCase()));
  return {
    name: (name) => matches(name.toLowerCase()),
    host: ({ hostname }) =>
      hostname
        .replace(/\.+$/, '')
        .split('.')
        .some((_, index, labels) => matches(labels.slice(index).join('.'))),
  };
}

/** The built-in sources, then the private registries. */
export function sourcesOf(settings: ScannerSettings, acknowledgesTerms = false): CrawlSource[] {
  const excluded = exclusionsOf(settings);
  const [builtIns, configured] = [
    new Map(Object.entries(BUILT_IN)),
    new Map(Object.entries(settings.sources)),
  ];
  return [...new Set([...BUILT_IN_SOURCES, ...configured.keys()])].map((key): CrawlSource => {
    const [builtIn, own] = [builtIns.get(key), configured.get(key)];
    const format = builtIn?.format ?? 'registry';
    const base = (own?.url ?? builtIn?.url ?? '').replace(/\/+$/, '');
    const url = new URL(DOCUMENTS[format].ending.test(base) ? base : base + DOCUMENTS[format].path);
    const isOptIn = format === 'sitemap';
    const isExcluded = excluded.name(key) || excluded.host(url);
    const lacksTerms = isOptIn && !own?.acknowledgeTerms && !acknowledgesTerms;
    return {
      key,
      format,
      url,
      origins: [url.origin, ...(own?.otherOrigins ?? [])],
      tokenVariable: own?.token?.slice('${env:'.length, -1),
      isDefault: !isExcluded && (own?.enabled ?? !isOptIn),
      refusal: isExcluded
        ? `${key} is on the exclusion list, scanner.crawler.exclude.`
        : lacksTerms
          ? TERMS
          : null,
    };
  });
}

/** The named sources, or the default ones. */
export function selectSources(all: readonly CrawlSource[], keys: readonly string[]): CrawlSource[] {
  const named = [...new Set(keys)].map((key) => {
    const source = all.find((each) => each.key === key);
    if (source) return source;
    const known = all.map((each) => each.key).join(', ');
    throw new InputError(
      `There is no source ${quoted(key)}. Choose from ${known}, or add it to scanner.sources.`,
    );
  });
  const chosen = keys.length > 0 ? named : all.filter(({ isDefault }) => isDefault);
  if (chosen.length === 0)
    throw new InputError('Every source is turned off or excluded, so there is nothing to crawl.');
  const refusal = chosen.find((source) => source.refusal !== null)?.refusal;
  if (refusal) throw new InputError(refusal);
  return chosen;
}
