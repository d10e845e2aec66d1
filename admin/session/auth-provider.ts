import type { AuthProvider } from 'react-admin';
import type { SignedInUser } from '../../core/model/api.js';
import { hasStatus, remove, request } from '../api/request.js';

export const SIGN_IN_PATH = '/sign-in';

/** react-admin's way to ask for the sign-in page without a toast. */
const SIGNED_OUT = { redirectTo: SIGN_IN_PATH, message: false };

function nullIfSignedOut(error: unknown): null {
  if (hasStatus(error, 401)) return null;
  throw error;
}

export function createAuthProvider(): AuthProvider {
  // react-admin asks several times for each page, so the answer is kept until something changes it.
  let session: Promise<SignedInUser | null> | undefined;

  function currentUser(): Promise<SignedInUser | null> {
    session ??= request<SignedInUser>('GET', 'session')
      .catch(nullIfSignedOut)
      .catch((error: unknown) => {
        session = undefined;
        throw error;
      });
    return session;
  }

  /** A failed check signs the user out. An outage must not: getting back in may take a new link. */
  function userUnlessUnreachable(): Promise<SignedInUser | null | undefined> {
    return currentUser().catch(() => undefined);
  }

  return {
    async login({ code }: { code: string }) {
      const user = await request<SignedInUser>('POST', 'session', { code }).catch(nullIfSignedOut);
      if (user !== null) session = Promise.resolve(user);
      // Opening a spent link again is harmless for someone who is still signed in.
      else if ((await currentUser()) === null)
        throw new Error('This link has been used already, or has expired.');
    },
    async logout() {
      if ((await userUnlessUnreachable()) !== null) await remove('session').catch(nullIfSignedOut);
      session = Promise.resolve(null);
      return SIGN_IN_PATH;
    },
    async checkAuth() {
      if ((await userUnlessUnreachable()) === null) throw SIGNED_OUT;
    },
    async checkError(error: unknown) {
      if (!hasStatus(error, 401)) return;
      session = Promise.resolve(null);
      throw SIGNED_OUT;
    },
    async getIdentity() {
      const user = await currentUser();
      return { id: user?.name ?? '', fullName: user?.name, roles: user?.roles ?? [] };
    },
  };
}
