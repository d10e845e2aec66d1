import { Box, Card, ListItemButton } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { DataTable, LinkBase, useListContext, type RaRecord } from 'react-admin';
import { LoadState } from './load-state.js';
import { useIsNarrow } from './use-is-narrow.js';

interface Props<Item> {
  readonly pathOf: (item: Item) => string;
  /** What a narrow screen shows in place of a row. */
  readonly compact: (item: Item) => ReactNode;
  readonly empty: ReactNode;
  /** The table's columns. */
  readonly children: ReactNode;
}

/** The records of the surrounding list: a table where there is room, and a stack of links where there is not. */
export function Records<Item extends RaRecord>({
  pathOf,
  compact,
  empty,
  children,
}: Props<Item>): ReactElement {
  const { data, error, isPending } = useListContext<Item>();
  const narrow = useIsNarrow();

  function body(items: Item[]): ReactNode {
    if (items.length === 0) return empty;
    if (narrow) {
      return items.map((item, index) => (
        <ListItemButton
          key={item.id}
          component={LinkBase}
          to={pathOf(item)}
          divider={index < items.length - 1}
          sx={{ display: 'block', py: 1.5 }}
        >
          {compact(item)}
        </ListItemButton>
      ));
    }
    return (
      <Box sx={{ overflowX: 'auto' }}>
        <DataTable bulkActionButtons={false} rowClick={(_id, _resource, item) => pathOf(item as Item)}>
          {children}
        </DataTable>
      </Box>
    );
  }

  return (
    <>
      <LoadState error={error} isPending={isPending} />
      {data && <Card>{body(data)}</Card>}
    </>
  );
}
