import { Button, Stack } from '@mui/material';
import { useState, type ReactNode } from 'react';
import { withQuery } from '../api/request.js';
import { useRead, type Reading } from '../api/use-read.js';

/** A list within a page, read a part at a time. Its newest part is live, and `paging` holds the buttons. */
export function usePages<Page extends { readonly nextCursor: string | null }>(
  path: string,
  query: Readonly<Record<string, string | number>>,
): Reading<Page> & { readonly paging: ReactNode } {
  const [cursors, setCursors] = useState<string[]>([]);
  const cursor = cursors.at(-1);
  const reading = useRead<Page>(withQuery(path, { ...query, cursor }), {
    live: cursor === undefined,
    keep: true,
  });
  const older = reading.data?.nextCursor;
  const paging = (cursor ?? older) && (
    <Stack direction="row">
      <Button size="small" disabled={!cursor} onClick={() => setCursors(cursors.slice(0, -1))}>
        Newer
      </Button>
      <Button
        size="small"
        disabled={!older || older === cursor}
        onClick={() => older && setCursors([...cursors, older])}
      >
        Older
      </Button>
    </Stack>
  );
  return { ...reading, paging };
}
