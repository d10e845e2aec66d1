import { z } from 'zod';
import { ROLES } from './api.js';
import { scopeSchema } from './oauth-settings.js';
import { secureUrl } from './urls.js';

/** Of a user, a group or a token. */
export const nameSchema = z
  .string()
  .normalize('NFC')
  .regex(
    /^[^\p{C}\p{Z}*](?:[^\p{C}*]{0,198}[^\p{C}\p{Z}*])?$/u,
    'expected 1 to 200 visible characters, without "*"',
  );

export const groupsSchema = z
  .array(nameSchema)
  .max(1000)
  .transform((groups) => [...new Set(groups)].sort());

/** Everybody is a `user`, so naming that role adds nothing. */
export const rolesSchema = z
  .array(z.enum([...ROLES, 'user']))
  .transform((roles) => ROLES.filter((role) => roles.includes(role)));

/** One of a provider's own groups. It may be a name, a path, a distinguished name or an id. */
export const claimSchema = z.string().regex(/^\P{C}{1,1000}$/u, 'expected 1 to 1000 visible characters');

export const mappingSchema = z.strictObject({
  groups: groupsSchema.refine((groups) => groups.length > 0, 'name at least one group'),
  roles: rolesSchema.default([]),
});

const scopesSchema = z.array(scopeSchema);

const providerSchema = z
  .strictObject({
    issuer: secureUrl,
    label: nameSchema.optional(),
    /** Turns on single sign-on. */
    clientId: z.string().min(1).optional(),
    clientSecret: z.string().min(1).optional(),
    scopes: scopesSchema.default(['openid', 'profile', 'email']),
    acceptTokens: z.boolean().default(true),
    /** Accepted at every endpoint, for a provider that cannot name one endpoint as the audience. */
    audiences: z.array(z.string().min(1)).default([]),
    requiredScopes: scopesSchema.default([]),
    groupsClaim: z.string().min(1).default('groups'),
    mappings: z.record(claimSchema, mappingSchema).default({}),
  })
  .refine(({ clientId, clientSecret }) => clientId !== undefined || clientSecret === undefined, {
    path: ['clientSecret'],
    error: 'a secret needs a clientId',
  });

const oauthSchema = z.strictObject({
  enabled: z.boolean().default(true),
  registration: z.boolean().default(true),
  accessTokenSeconds: z.int().min(1).max(86_400).default(3600),
  /** For clients that refresh from several requests at once: how long a spent refresh token still works. */
  refreshGraceSeconds: z.int().min(0).max(60).default(0),
  grantDays: z.int().min(1).max(365).default(30),
  /** Origins whose client ID metadata documents are fetched even from a private address. */
  privateClientOrigins: z.array(secureUrl.transform((url) => new URL(url).origin)).default([]),
});

export const signInSettingsSchema = z.strictObject({
  passwords: z.boolean().default(true),
  consoleHours: z.number().positive().max(720).default(12),
  tokenDays: z.int().min(1).max(3650).default(90),
  oauth: oauthSchema.prefault({}),
  providers: z
    .record(
      z.string().regex(/^[a-z][a-z0-9-]{0,23}$/, 'expected up to 24 lower-case letters, digits and hyphens'),
      providerSchema,
    )
    .refine((providers) => {
      const issuers = Object.values(providers).map(({ issuer }) => issuer);
      return new Set(issuers).size === issuers.length;
    }, 'two providers have the same issuer')
    .default({}),
});

export type SignInSettings = z.output<typeof signInSettingsSchema>;
export type ProviderSettings = z.output<typeof providerSchema>;
