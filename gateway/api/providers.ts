import { z } from 'zod';
import type { GroupMapping, ProviderSummary } from '../../core/model/identity.js';
import type { Json } from '../../core/json/value.js';
import { claimSchema, mappingSchema } from '../../core/model/sign-in.js';
import type { Audit } from '../audit/audit.js';
import type { Directory } from '../identity/directory.js';
import { ADMINS, type ApiRoute, apiRoute, READERS } from './route.js';
import { redirectUriOf } from './single-sign-on.js';

export function providerRoutes(directory: Directory, audit: Audit, publicUrl: () => string): ApiRoute[] {
  const { mappings } = directory.users;
  const onRecord = ({ provider, claim, groups, roles }: GroupMapping): Json => ({
    provider,
    claim,
    groups,
    roles,
  });
  return [
    apiRoute({
      method: 'GET',
      path: '/providers',
      summary: 'List the identity providers',
      access: READERS,
      handle: (): ProviderSummary[] =>
        Object.entries(directory.settings.providers).map(([name, provider]) => ({
          name,
          label: provider.label ?? name,
          issuer: provider.issuer,
          singleSignOn: provider.clientId !== undefined,
          acceptsTokens: provider.acceptTokens,
          redirectUri: redirectUriOf(publicUrl(), name),
        })),
    }),
    apiRoute({
      method: 'GET',
      path: '/group-mappings',
      summary: "List what providers' groups mean here",
      access: READERS,
      handle: () => mappings.list(),
    }),
    apiRoute({
      method: 'POST',
      path: '/group-mappings',
      summary: "Give groups and roles to the members of a provider's group",
      access: ADMINS,
      body: mappingSchema.extend({ provider: z.string(), claim: claimSchema }),
      handle: ({ body, principal }) =>
        audit.change(
          { action: 'group-mapping.add', actor: principal().user, before: undefined, after: body },
          () => mappings.add(body),
        ),
    }),
    apiRoute({
      method: 'DELETE',
      path: '/group-mappings/:id',
      summary: 'Remove a mapping',
      access: ADMINS,
      params: z.object({ id: z.string() }),
      handle({ params, principal }) {
        const mapping = mappings.withId(params.id);
        const change = { actor: principal().user, before: onRecord(mapping), after: undefined };
        return audit.change({ action: 'group-mapping.remove', ...change }, () => mappings.remove(mapping));
      },
    }),
  ];
}
