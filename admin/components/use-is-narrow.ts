import { useMediaQuery } from '@mui/material';

/** Whether there is no room for a sidebar or a table. */
export function useIsNarrow(): boolean {
  return useMediaQuery((theme) => theme.breakpoints.down('md'), { noSsr: true });
}
