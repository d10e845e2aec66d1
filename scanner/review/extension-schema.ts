import { z } from 'zod';

const distinct = <T>(item: z.ZodType<T>): z.ZodArray<z.ZodType<T>> =>
  z.array(item).refine((items) => new Set(items).size === items.length, 'an item is given twice');
const port = z.int().min(1).max(65_535);
const texts = z.array(z.string());

/** ToolHive's block as its review wants it, which is stricter than its published schema. */
export const extensionSchema = z
  .object({
    tags: distinct(
      z
        .string()
        .regex(/^[a-z\d][a-z\d_-]*[a-z\d]$/, 'a tag is two or more lower-case letters, digits or hyphens'),
    ),
    args: texts,
    docker_tags: distinct(z.string()),
    proxy_port: port,
    stateless: z.boolean(),
    custom_metadata: z.object({}),
    permissions: z
      .object({
        read: texts,
        write: texts,
        privileged: z.boolean(),
        network: z.object({
          outbound: z
            .object({
              allow_host: distinct(z.string()),
              allow_port: distinct(port),
              insecure_allow_all: z.boolean(),
            })
            .partial()
            .optional(),
        }),
      })
      .partial(),
    provenance: z
      .object({ sigstore_url: z.hostname(), repository_uri: z.url(), cert_issuer: z.url() })
      .partial(),
    oauth_config: z
      .object({
        issuer: z.url(),
        authorize_url: z.url(),
        token_url: z.url(),
        scopes: texts,
        use_pkce: z.boolean(),
        callback_port: port,
      })
      .partial(),
    env_vars: z.array(z.object({ name: z.string().regex(/^[A-Za-z_]\w*$/, 'not a name for a variable') })),
  })
  .partial()
  .extend({
    tier: z.enum(['Official', 'Community']),
    status: z.enum(['Active', 'Deprecated']),
    overview: z.string(),
    tools: distinct(
      z.string().regex(/^[\w-]+$/, 'a tool name is letters, digits, hyphens and underscores'),
    ).min(1, 'list at least one tool, or set_during_runtime'),
  });
