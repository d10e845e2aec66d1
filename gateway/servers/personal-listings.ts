import type { List, Listing } from '../../core/upstream/listing.js';
import type { Placement } from './caller.js';
import type { Survey } from './survey.js';

const NOTHING: List = { items: [], extras: {}, faults: [] };

export const CONNECT_TOOL = {
  name: 'connect',
  description:
    'This server shows its tools only once an account is connected. Call this to get the link at which the user does that.',
  inputSchema: { type: 'object', properties: {} },
  annotations: { readOnlyHint: true, openWorldHint: false },
};

/** Stands in for a server that nobody has connected, so that a model has something to call for the link. */
export function placeholderListing(): Listing {
  return {
    era: 'legacy',
    hello: { capabilities: { tools: {}, prompts: {}, resources: {} } },
    tools: { ...NOTHING, items: [CONNECT_TOOL] },
    prompts: NOTHING,
    resources: NOTHING,
    resourceTemplates: NOTHING,
  };
}

/** A survey is shown to everybody, and the resources in it would be those of one person's account. */
export function withoutResources(survey: Survey): Survey {
  const stripped = (listing: Listing | undefined): Listing | undefined =>
    listing && { ...listing, resources: NOTHING, resourceTemplates: NOTHING };
  return {
    ...survey,
    modern: stripped(survey.modern),
    legacy: stripped(survey.legacy),
    bare: stripped(survey.bare),
  };
}

interface Entry {
  listing?: Listing;
  readAt: number;
}

/** What a server lists to each user's own account, for the times when that user has no session open. */
export class PersonalListings {
  private readonly byUser = new Map<string, Map<string, Entry>>();

  constructor(
    private readonly maxAgeMs: number,
    private readonly read: (userId: string, placement: Placement) => Promise<Listing>,
    private readonly onRead: (userId: string, before: Listing | undefined, after: Listing) => void,
  ) {}

  /** From memory. One that is missing or old is read in the background. */
  find(userId: string, placement: Placement): Listing | undefined {
    const entry = this.entryOf(userId, placement);
    if (performance.now() - entry.readAt > this.maxAgeMs) {
      entry.readAt = performance.now();
      // Until it can be read, the user is shown what everybody is.
      this.reread(entry, userId, placement).catch(() => undefined);
    }
    return entry.listing;
  }

  keep(userId: string, placement: Placement, listing: Listing): void {
    Object.assign(this.entryOf(userId, placement), { listing, readAt: performance.now() });
  }

  forget(userId: string): void {
    this.byUser.delete(userId);
  }

  private async reread(entry: Entry, userId: string, placement: Placement): Promise<void> {
    const after = await this.read(userId, placement);
    const before = entry.listing;
    entry.listing = after;
    this.onRead(userId, before, after);
  }

  private entryOf(userId: string, { profileKey }: Placement): Entry {
    const entries = this.byUser.get(userId) ?? new Map<string, Entry>();
    const entry = entries.get(profileKey) ?? { readAt: -Infinity };
    this.byUser.set(userId, entries.set(profileKey, entry));
    return entry;
  }
}
