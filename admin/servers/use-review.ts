import { skipToken, useQuery } from '@tanstack/react-query';
import type { Review, ReviewRequest } from '../../core/model/review.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { request } from '../api/request.js';

const DEADLINE_SECONDS = 120;

/** A catalog entry with one of its launch options, or a bare package or address. */
export type ReviewSubject = { readonly entry: string; readonly option?: number } | ReviewRequest;

export interface Reviewing {
  readonly review: Review | undefined;
  readonly error: Error | null;
  readonly isPending: boolean;
  readonly retry: () => void;
}

async function reviewOf(subject: ReviewSubject): Promise<Review> {
  if (!('entry' in subject)) return request('POST', 'reviews', subject, DEADLINE_SECONDS);
  return (await request<{ review: Review }>('POST', 'catalog/review', subject, DEADLINE_SECONDS)).review;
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
