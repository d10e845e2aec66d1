import type { AuthProvider } from 'react-admin';
import type { SignOnOutcome } from '../../core/model/identity.js';
import { SIGN_IN_PATH } from './auth-provider.js';
import { takeDestination } from './destination.js';

/** The address carries only a key, so that a link cannot put words of its own on the page. */
const SIGN_ON_FAILURES: Readonly<Record<Exclude<SignOnOutcome, 'done'>, string>> = {
  refused: 'Your identity provider did not let you in.',
  stale: 'That sign-in took too long, or was begun in another browser. Try again.',
  failed: "Single sign-on did not work. The gateway's log tells an admin why.",
  disabled: 'Your account here is disabled.',
  unmapped:
    'Your provider knows you, but you are in no group here yet. An admin can now find you under People, and add you to one.',
};

function inAddress(name: 'code' | 'outcome'): string | null {
  const prefix = `#${SIGN_IN_PATH}?`;
  const { hash } = window.location;
  return hash.startsWith(prefix) ? new URLSearchParams(hash.slice(prefix.length)).get(name) : null;
}

function replaceAddress(path: string): void {
  window.history.replaceState(null, '', `#${path}`);
}

function followSignOn(): string | null {
  const outcome = inAddress('outcome');
  if (outcome === null) return null;
  replaceAddress(outcome === 'done' ? takeDestination() : SIGN_IN_PATH);
  return Object.entries(SIGN_ON_FAILURES).find(([key]) => key === outcome)?.[1] ?? null;
}

/**
 * Spends the one-time code in the address, if there is one, and tells why that failed. It runs before
 * the app mounts, so no re-render can send a code twice and nothing cached outlives a change of user.
 */
export async function followSignInLink(authProvider: AuthProvider): Promise<string | null> {
  // A link pasted into an open console changes only the hash, which loads no page.
  window.addEventListener('hashchange', () => {
    if (inAddress('code') !== null) window.location.reload();
  });

  const code = inAddress('code');
  if (code === null) return followSignOn();
  replaceAddress(SIGN_IN_PATH);
  try {
    await authProvider.login({ code });
    replaceAddress(takeDestination());
    return null;
  } catch (error) {
    return error instanceof Error ? error.message : 'Signing in failed.';
  }
}
