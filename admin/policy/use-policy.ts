import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { DraftCheck } from '../../core/model/policy-drafts.js';
import type { PolicyVersion } from '../../core/model/policy.js';
import { QUERY_OPTIONS } from '../api/query-options.js';
import { request } from '../api/request.js';
import { useRead, type Reading } from '../api/use-read.js';
import { useDraft } from '../components/use-draft.js';

const TYPING_PAUSE_MS = 300;

export type ActivePolicy = PolicyVersion & { readonly managedBy: 'config' | 'api' };

export interface Draft {
  readonly text: string;
  /** The version that it started from. */
  readonly base: Pick<PolicyVersion, 'version' | 'text'>;
}

export function useActivePolicy(): Reading<ActivePolicy> {
  return useRead<ActivePolicy>('policy');
}

export function usePolicyDraft(): ReturnType<typeof useDraft<Draft>> {
  return useDraft<Draft>('policy');
}

/** Asks a question that changes nothing, but is too long for an address. Nothing is asked while `body` is null. */
export function useTrial<Answer>(path: string, body: object | null): Reading<Answer> {
  const { data, error, isLoading } = useQuery<Answer>({
    ...QUERY_OPTIONS,
    queryKey: ['trial', path, body],
    queryFn: () => request<Answer>('POST', path, body ?? {}),
    enabled: body !== null,
    // A replay is a reading of the record, and goes on it. Saving must not set off another.
    staleTime: 'static',
    gcTime: 0,
  });
  return { data, error, isPending: isLoading };
}

/** The gateway's verdict on a text, asked for once typing pauses. Until then `isCurrent` is false. */
export function useCheck(text: string): Reading<DraftCheck> & { readonly isCurrent: boolean } {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  const { data, error, isLoading, isPlaceholderData } = useQuery({
    ...QUERY_OPTIONS,
    queryKey: ['policy-check', settled],
    queryFn: () => request<DraftCheck>('POST', 'policy/check', { text: settled }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { data, error, isPending: isLoading, isCurrent: settled === text && !isPlaceholderData };
}
