const KEY = 'gatehouse.destination';
const KEPT_MS = 3_600_000;

/** Notes where a signed-out visitor was going. It is shared between tabs, as a sign-in link often opens a new one. */
export function rememberDestination(path: string): void {
  try {
    localStorage.setItem(KEY, JSON.stringify({ path, until: Date.now() + KEPT_MS }));
  } catch {
    // With storage turned off, signing in leads to the first page.
  }
}

/** Gives the noted path once, or else the first page's. */
export function takeDestination(): string {
  try {
    const noted: { path: string; until: number } | null = JSON.parse(localStorage.getItem(KEY) ?? 'null');
    localStorage.removeItem(KEY);
    return noted !== null && noted.until > Date.now() ? noted.path : '/';
  } catch {
    return '/';
  }
}
