import NewerIcon from '@mui/icons-material/ChevronLeft';
import OlderIcon from '@mui/icons-material/ChevronRight';
import { Button, Stack } from '@mui/material';
import type { ReactElement } from 'react';
import { useListContext, useLocation, useNavigate } from 'react-admin';

/** On a change of filter react-admin keeps `cursor` in the address but resets `page`, so page 1 ignores it. */
export function useCursor(): string | null {
  const query = new URLSearchParams(useLocation().search);
  return Number(query.get('page')) > 1 ? query.get('cursor') : null;
}

export function CursorPaging(): ReactElement | null {
  const { meta, isPlaceholderData } = useListContext();
  const { pathname, search, state } = useLocation();
  const navigate = useNavigate();
  const cursor = useCursor();
  const older: string | null = meta?.nextCursor ?? null;
  // Cursors lead only to older calls, so the way back is kept in the browser's history entry.
  const trail: (string | null)[] = state?.trail ?? [];

  function open(target: string | null, pagesBefore: (string | null)[]): void {
    const query = new URLSearchParams(search);
    query.set('page', String(target === null ? 1 : pagesBefore.length + 1));
    if (target === null) query.delete('cursor');
    else query.set('cursor', target);
    navigate({ pathname, search: `?${query}` }, { state: { trail: pagesBefore, _scrollToTop: true } });
  }

  if (cursor === null && older === null) return null;
  return (
    <Stack component="nav" aria-label="Pages" direction="row" sx={{ justifyContent: 'flex-end', gap: 1 }}>
      <Button
        startIcon={<NewerIcon />}
        disabled={cursor === null}
        onClick={() => open(trail.at(-1) ?? null, trail.slice(0, -1))}
      >
        {cursor !== null && trail.length === 0 ? 'Newest' : 'Newer'}
      </Button>
      <Button
        endIcon={<OlderIcon />}
        disabled={older === null || isPlaceholderData}
        onClick={() => open(older, [...trail, cursor])}
      >
        Older
      </Button>
    </Stack>
  );
}
