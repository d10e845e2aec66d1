import { useRead } from '../api/use-read.js';
import { READERS, useIsAmong } from '../app/roles.js';

/** For suggestions, so a list that cannot be read is simply empty. */
function useNamesAt(path: string | null): string[] {
  const { data = [] } = useRead<{ name: string }[]>(useIsAmong(READERS) ? path : null);
  return data.map(({ name }) => name);
}

export function useNames(of: 'servers' | 'users' | 'groups'): string[] {
  return useNamesAt(of);
}

export function useToolNames(server: string | undefined): string[] {
  return useNamesAt(server === undefined ? null : `servers/${server}/tools`);
}
