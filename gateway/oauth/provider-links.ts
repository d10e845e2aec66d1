import type { SignInSettings } from '../../core/model/sign-in.js';
import type { Ask } from '../../core/net/oauth-fetch.js';
import type { ProviderLink } from './provider-link.js';

/** The company's providers. Their libraries are loaded when one is first needed. */
export type ProviderLinks = () => Promise<readonly ProviderLink[]>;

export function linkLazily(providers: SignInSettings['providers'], ask: Ask): ProviderLinks {
  let links: Promise<ProviderLink[]> | undefined;
  return () =>
    (links ??= import('./provider-link.js').then(({ ProviderLink }) =>
      Object.entries(providers).map(([name, settings]) => new ProviderLink(name, settings, ask)),
    ));
}
