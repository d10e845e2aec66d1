const FIRST_MS = 250;

/** The wait after this many failures in a row: none after none, then doubling from a quarter of a second. */
export function backoffMs(failures: number, ceilingMs = 30_000): number {
  return failures < 1 ? 0 : Math.min(FIRST_MS * 2 ** (failures - 1), ceilingMs);
}
