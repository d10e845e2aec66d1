/** For every read. A failure shows in its page through `LoadState`, not as a toast at each refresh. */
export const QUERY_OPTIONS = {
  retry: false,
  // A gateway on this machine still answers when the browser is offline.
  networkMode: 'always',
  onError: (): void => {},
} as const;

export const LIVE_QUERY_OPTIONS = { ...QUERY_OPTIONS, refetchInterval: 3000 } as const;
