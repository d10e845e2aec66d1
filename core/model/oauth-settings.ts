import { z } from 'zod';
import { OAUTH_MODES } from './connections.js';
import { secureUrl } from './urls.js';

/** RFC 6749, section 3.3. */
export const scopeSchema = z.string().regex(/^[!#-[\]-~]+$/, 'expected one scope, with no spaces or quotes');

const settingsSchema = z
  .strictObject({
    mode: z.enum([...OAUTH_MODES, 'off']).default('per-user'),
    /** The provider. Naming it also allows it a private address. */
    issuer: secureUrl.optional(),
    /** Further origins of the provider's that may be private. */
    allowOrigins: z.array(secureUrl.transform((url) => new URL(url).origin)).default([]),
    clientId: z.string().min(1).optional(),
    clientSecret: z.string().min(1).optional(),
    /** Unset: those that the server asks for. */
    scopes: z.array(scopeSchema).optional(),
  })
  .superRefine(({ mode, issuer, clientId, clientSecret }, context) => {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', message });
    if (clientSecret === undefined) {
      if (mode === 'client-credentials')
        refuse('client-credentials needs "issuer", "clientId" and "clientSecret"');
    } else if (clientId === undefined) refuse('"clientSecret" needs "clientId"');
    else if (issuer === undefined)
      refuse('"clientSecret" needs "issuer", so that the server cannot choose where the secret is sent');
  });

type OAuthSettings = z.output<typeof settingsSchema>;

/** A mode by itself stands for a section with only that mode. */
export const oauthSchema = z.preprocess((value) => {
  if (value === true || value === null) return {};
  if (value === false) return { mode: 'off' };
  return typeof value === 'string' ? { mode: value } : value;
}, settingsSchema);

interface RemoteEntry {
  readonly url?: string;
  readonly oauth?: OAuthSettings;
  readonly headers: Readonly<Record<string, string>>;
  readonly instances: string;
}

/** Why this server cannot use the OAuth settings that it has. */
export function oauthConflictOf({ url, oauth, headers, instances }: RemoteEntry): string | undefined {
  if (!oauth || oauth.mode === 'off') return undefined;
  if (url === undefined) return 'applies only to url servers; give others their credentials in "env"';
  if (!secureUrl.safeParse(url).success) return 'tokens are sent only over https, or to loopback';
  if (Object.keys(headers).some((name) => name.toLowerCase() === 'authorization'))
    return 'it sets the Authorization header, so take that out of "headers"';
  if (oauth.mode === 'per-user' && instances === 'shared')
    return 'per-user accounts cannot share a session; use "mode: shared", or take out "instances: shared"';
  return undefined;
}
