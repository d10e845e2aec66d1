import { skipToken, useQuery } from '@tanstack/react-query';
import type { CatalogEntry } from '../../core/model/catalog.js';
import type { Review, ReviewRequest } from '../../core/model/review.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { request } from '../api/request.js';

const DEADLINE_SECONDS = 120;

/** A catalog entry, or a bare package or address. */
export type ReviewSubject = { readonly entry: string } | ReviewRequest;

export interface Reviewing {
  readonly review: Review | undefined;
  readonly error: Error | null;
  readonly isPending: boolean;
  readonly retry: () => void;
}

async function reviewOf(subject: ReviewSubject): Promise<Review> {
  if (!('entry' in subject)) return request('POST', 'reviews', subject, DEADLINE_SECONDS);
  const { serverJson } = await request<CatalogEntry>(
    'GET',
    `catalog/entries/${encodeURIComponent(subject.entry)}`,
  );
  return reviewOf({ serverJson });
}

/** A review contacts other hosts, so it is made once and not again with each refresh of the page's data. */
export function useReview(subject: ReviewSubject | null): Reviewing {
  const { data, error, isLoading, refetch } = useQuery({
    ...QUERY_OPTIONS,
    queryKey: ['review', subject],
    queryFn: subject ? () => reviewOf(subject) : skipToken,
    staleTime: 'static',
  });
  return { review: data, error, isPending: isLoading, retry: () => void refetch() };
}
