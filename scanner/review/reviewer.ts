import { InputError } from '../../core/model/errors.js';
import type { Review, ReviewOptions, ReviewRequest, Reviews } from '../../core/model/review.js';
import type { EndpointOptions } from '../facts/endpoints.js';
import { cacheInMemory } from '../facts/fact-cache.js';
import { Researcher } from '../facts/researcher.js';
import { type Entry, entryFor, readEntry } from './entry.js';
import { offlineEvidence } from './evidence.js';
import { gatherEvidence } from './gather/gather.js';
import { isFocused, judge } from './judge.js';

const MAX_AGE_MS = 10 * 60_000;

/** Reviews share its look-ups, and with them each source's rate limit. */
export class Reviewer implements Reviews {
  private readonly researcher: Researcher;
  private readonly lifetime = new AbortController();

  constructor(private readonly options: EndpointOptions) {
    this.researcher = new Researcher(options, cacheInMemory());
  }

  async review(request: ReviewRequest): Promise<Review> {
    return this.reviewEntry(entryFor(request), request);
  }

  async reviewEntry(entry: Entry, options: ReviewOptions): Promise<Review> {
    const { profile = 'generic', offline = false, against } = options;
    if (entry.isBare && (offline || against !== undefined || profile !== 'generic'))
      throw new InputError(
        'A bare package or URL has no file to review offline, against another, or for ToolHive.',
      );
    const older = against === undefined ? undefined : readEntry(against);
    // A file is a stranger's, so it must not point us at a private address. A URL that an admin typed may.
    const reach = entry.isBare || options.allowPrivate ? 'configured' : 'public';
    const inquiry = {
      researcher: this.researcher,
      options: this.options,
      maxAgeMs: MAX_AGE_MS,
      signal: this.lifetime.signal,
    };
    const evidence = offline
      ? offlineEvidence(entry.server)
      : await gatherEvidence(inquiry, entry.server, {
          reach,
          replaces: isFocused({ entry, older }) ? older?.server : undefined,
        });
    const listed = options.listed ?? older !== undefined;
    return judge({ entry, older, listed, evidence, now: new Date() }, { profile, offline });
  }

  close(): Promise<void> {
    this.lifetime.abort(new Error('The reviewer is stopping'));
    return this.researcher.close();
  }
}
