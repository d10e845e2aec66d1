import type { AuthProvider } from 'react-admin';
import { SIGN_IN_PATH } from './auth-provider.js';
import { takeDestination } from './destination.js';

function codeInAddress(): string | null {
  const prefix = `#${SIGN_IN_PATH}?`;
  const { hash } = window.location;
  return hash.startsWith(prefix) ? new URLSearchParams(hash.slice(prefix.length)).get('code') : null;
}

function replaceAddress(path: string): void {
  window.history.replaceState(null, '', `#${path}`);
}

/**
 * Spends the one-time code in the address, if there is one, and tells why that failed. It runs before
 * the app mounts, so no re-render can send a code twice and nothing cached outlives a change of user.
 */
export async function followSignInLink(authProvider: AuthProvider): Promise<string | null> {
  // A link pasted into an open console changes only the hash, which loads no page.
  window.addEventListener('hashchange', () => {
    if (codeInAddress() !== null) window.location.reload();
  });

  const code = codeInAddress();
  if (code === null) return null;
  replaceAddress(SIGN_IN_PATH);
  try {
    await authProvider.login({ code });
    replaceAddress(takeDestination());
    return null;
  } catch (error) {
    return error instanceof Error ? error.message : 'Signing in failed.';
  }
}
