import type { JsonObject } from '../../core/json/value.js';
import { digestOf } from '../../core/json/write.js';
import { type Facet, FACETS } from '../../core/protocol/capabilities.js';
import type { Profile } from '../../core/upstream/dial.js';
import { UpstreamError } from '../../core/upstream/errors.js';
import type { Listing } from '../../core/upstream/listing.js';

/** Some legacy servers meet `server/discover` with silence. They get this long, plus twice their start time. */
const SILENCE_MS = 2000;

/** What a server lists to a fresh client of each kind, so that lists can be answered without starting it. */
export type Survey = {
  readonly modern?: Listing;
  /** It had a modern listing with these same definitions, so its absence may be a passing fault. */
  readonly lacksModern?: boolean;
  /** To a legacy client that declares every capability. */
  readonly legacy?: Listing;
  /** To one that declares none, where that differs. */
  readonly bare?: Listing;
  /** For each entry missing from `bare`, the capabilities that bring it. */
  readonly needs?: Readonly<Record<string, readonly Facet[]>>;
};

/** Opens a connection that no caller ever uses, reads its lists, and closes it. */
export type Probe = (profile: Profile, timeoutMs?: number) => Promise<Listing>;

const FULL: Profile = { era: 'legacy', facets: FACETS };
const MODERN: Profile = { era: 'modern', facets: [] };
const SINGLE_CAPABILITIES: readonly (readonly Facet[])[] = [
  ['form'],
  ['sampling'],
  ['roots'],
  ['url'],
  ['sampling', 'sampling-tools'],
];

/** An unchanged server is started once. A new one is started for each era, and once more with no capabilities. */
export async function takeSurvey(probe: Probe, previous?: Survey): Promise<Survey> {
  const startedAt = performance.now();
  let legacy: Listing;
  try {
    legacy = await probe(FULL);
  } catch (error) {
    if (!(error instanceof UpstreamError)) throw error;
    const modern = await probe(MODERN, error.fault === 'timeout' ? 5 * SILENCE_MS : undefined).catch(
      () => undefined,
    );
    if (!modern) throw error;
    return { modern };
  }
  const patienceMs = SILENCE_MS + 2 * (performance.now() - startedAt);
  if (previous?.legacy && definesTheSame(previous.legacy, legacy)) {
    if (!previous.modern && !previous.lacksModern) return { ...previous, legacy };
    const modern = await probe(MODERN, previous.modern ? undefined : patienceMs).catch(() => undefined);
    return { ...previous, legacy, modern, lacksModern: modern ? undefined : true };
  }

  const modern = await probe(MODERN, patienceMs).catch(() => undefined);
  const bare = await probe({ era: 'legacy', facets: [] });
  if (definesTheSame(bare, legacy)) return { modern, legacy };
  return { modern, legacy, bare, needs: await findNeeds(probe, legacy, bare) };
}

async function findNeeds(
  probe: Probe,
  full: Listing,
  bare: Listing,
): Promise<Record<string, readonly Facet[]>> {
  const always = new Set(entriesOf(bare));
  const unexplained = new Set(entriesOf(full).filter((entry) => !always.has(entry)));
  const needs = Object.fromEntries<readonly Facet[]>([...unexplained].map((entry) => [entry, FACETS]));
  for (const facets of SINGLE_CAPABILITIES) {
    if (unexplained.size === 0) break;
    for (const entry of entriesOf(await probe({ era: 'legacy', facets }))) {
      if (unexplained.delete(entry)) needs[entry] = facets;
    }
  }
  return needs;
}

function entryOf(kind: 'tools' | 'prompts', { name }: JsonObject): string {
  return `${kind} ${name as string}`;
}

function entriesOf(listing: Listing): string[] {
  return (['tools', 'prompts'] as const).flatMap((kind) =>
    listing[kind].items.map((item) => entryOf(kind, item)),
  );
}

export function definesTheSame(a: Listing, b: Listing): boolean {
  const digest = ({ tools, prompts, hello }: Listing): string =>
    digestOf([tools.items, prompts.items, hello.instructions ?? null]);
  return digest(a) === digest(b);
}

/** The listing that a fresh connection with this profile is expected to get. */
export function expectedListing(survey: Survey, { era, facets }: Profile): Listing | undefined {
  const { modern, legacy, bare, needs = {} } = survey;
  if (era === 'modern') return modern;
  if (!legacy || !bare) return legacy;
  if (facets.length === 0) return { ...legacy, hello: bare.hello, tools: bare.tools, prompts: bare.prompts };
  const reachable = (kind: 'tools' | 'prompts'): Listing['tools'] => ({
    ...legacy[kind],
    items: legacy[kind].items.filter((item) =>
      (needs[entryOf(kind, item)] ?? []).every((facet) => facets.includes(facet)),
    ),
  });
  return { ...legacy, tools: reachable('tools'), prompts: reachable('prompts') };
}
