import type { ReactElement } from 'react';
import { Pagination, useListContext } from 'react-admin';

export const PAGE_SIZE = 50;

/** Absent while the surrounding list fits on one page. */
export function Paging(): ReactElement | null {
  const { total = 0, perPage } = useListContext();
  return total > perPage ? <Pagination rowsPerPageOptions={[]} /> : null;
}
