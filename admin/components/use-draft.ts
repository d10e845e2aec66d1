import { useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { useGetIdentity } from 'react-admin';

function stored<Value>(key: string): Value | null {
  try {
    return JSON.parse(sessionStorage.getItem(key) ?? 'null');
  } catch {
    return null;
  }
}

function store(key: string, value: unknown): void {
  try {
    if (value === null) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // With storage off or full, the draft lasts as long as its page.
  }
}

/**
 * What someone has typed and not yet saved, or null. It outlives a visit to another page, a reload and a new
 * sign-in, until it is set to null or the tab closes. Browsers write it to disk, so `storable` must take secrets out.
 * Those are then kept in memory alone, for a few minutes after their page is left.
 */
export function useDraft<Value>(
  name: string,
  storable = (draft: Value): Value => draft,
): [draft: Value | null, setDraft: (draft: Value | null) => void] {
  const key = `gatehouse.draft.${useGetIdentity().identity?.id}.${name}`;
  const memory = useQueryClient();
  const restored = (): { key: string; draft: Value | null } => ({
    key,
    draft: memory.getQueryData<Value>([key]) ?? stored<Value>(key),
  });
  const [state, setState] = useState(restored);
  if (state.key !== key) setState(restored());
  return [
    state.draft,
    (draft) => {
      store(key, draft === null ? null : storable(draft));
      memory.setQueryData([key], draft);
      setState({ key, draft });
    },
  ];
}
