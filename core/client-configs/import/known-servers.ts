/** What well-known servers need, by the last part of their package's or image's name. */
interface KnownServer {
  /** Absent where it needs no network, and empty where it goes wherever it is told to. */
  readonly hosts?: readonly string[];
  /** Its job is to change the paths that it is given. */
  readonly writes?: boolean;
  /** It keeps its data in one file, and writes journals and drafts beside that. */
  readonly hasDataFile?: boolean;
}

const KNOWN: readonly [name: RegExp, server: KnownServer][] = [
  [/^(filesystem|git)$/, { writes: true }],
  [/^(sqlite|memory)$/, { writes: true, hasDataFile: true }],
  [/^(time|sequential-?thinking|everything)$/, {}],
  [/^(fetch|playwright|puppeteer|chrome-devtools)$/, { hosts: [] }],
  [/^github$/, { hosts: ['api.github.com'] }],
  [/^gitlab$/, { hosts: ['gitlab.com'] }],
  [/^slack$/, { hosts: ['slack.com'] }],
  [/^notion$/, { hosts: ['api.notion.com'] }],
  [/^context7$/, { hosts: ['context7.com'] }],
  [/^brave-search$/, { hosts: ['api.search.brave.com'] }],
  [/^google-maps$/, { hosts: ['maps.googleapis.com'] }],
  [/^firecrawl$/, { hosts: ['api.firecrawl.dev'] }],
  [/^tavily$/, { hosts: ['api.tavily.com'] }],
  [/^exa$/, { hosts: ['api.exa.ai'] }],
  [/^sentry$/, { hosts: ['sentry.io'] }],
  [/^stripe$/, { hosts: ['api.stripe.com'] }],
  [/^supabase$/, { hosts: ['api.supabase.com'] }],
  [/^terraform$/, { hosts: ['registry.terraform.io'] }],
];

/** Anyone can publish under such a name, so this only shapes a proposal, which a person then reads. */
export function knownServer(reference: string): KnownServer | undefined {
  const names = withoutVersion(reference)
    .split('/')
    .map((part) => part.replaceAll(/^@|\b(?:mcp|server)\b/g, '').replaceAll(/^-+|-+$/g, ''));
  const name = names.findLast(Boolean) ?? '';
  return KNOWN.find(([pattern]) => pattern.test(name))?.[1];
}

/** For a package or an image. */
export function withoutVersion(reference: string): string {
  return reference.replace(/(?!^)(?:@|==).*/s, '').replace(/:[^/]*$/, '');
}
