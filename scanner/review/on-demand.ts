import type { Reviews } from '../../core/model/review.js';
import type { EndpointOptions } from '../facts/endpoints.js';

/** Loads the rules at the first review, so that a gateway which is never asked for one does not pay for them. */
export function reviewsOnDemand(options: EndpointOptions): Reviews {
  let loading: Promise<Reviews> | undefined;
  const load = async (): Promise<Reviews> => new (await import('./reviewer.js')).Reviewer(options);
  return { review: async (request) => (await (loading ??= load())).review(request) };
}
