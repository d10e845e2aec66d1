import { z } from 'zod';
import { auditSettingsSchema } from '../model/audit.js';
import { notificationsSchema } from '../model/notifications.js';
import { policySchema } from '../model/policy.js';
import { sandboxSettingsSchema } from '../model/sandbox.js';
import { scannerSettingsSchema } from '../model/scan.js';
import { tlsSchema, trustedProxiesSchema } from '../model/transport.js';
import { descriptionsSchema, toolsetNameSchema, toolsetSpecSchema } from '../model/toolsets.js';
import { webUrl } from '../model/urls.js';
import { serverNameSchema, serverSpecSchema } from '../model/server.js';
import { signInSettingsSchema } from '../model/sign-in.js';

export interface ListenAddress {
  readonly host: string;
  /** 0 lets the system choose. */
  readonly port: number;
}

export const listenSchema = z
  .union([z.string(), z.number()], 'expected HOST:PORT, such as 127.0.0.1:8787')
  .transform((value, context): ListenAddress => {
    const [, bracketed, named, port] =
      /^(?:(?:\[([\da-f:.]+)\]|([\w.-]+)):)?(\d{1,5})$/i.exec(String(value)) ?? [];
    if (port !== undefined && Number(port) <= 65_535) {
      return { host: bracketed ?? named ?? '127.0.0.1', port: Number(port) };
    }
    context.addIssue({ code: 'custom', message: 'expected HOST:PORT, such as 127.0.0.1:8787' });
    return z.NEVER;
  });

const limitsSchema = z.strictObject({
  sessions: z.int().min(1).default(10_000),
  sessionIdleSeconds: z.number().positive().max(604_800).default(3600),
  /** Server processes and remote sessions, over all servers. */
  instances: z.int().min(1).default(200),
  callsPerUser: z.int().min(1).default(1000),
  /** The bodies of the requests under way, of one user and of all. */
  requestMbPerUser: z.int().min(33).default(512),
  requestMb: z.int().min(33).default(1024),
  /** How long a shutdown waits for running calls. */
  drainSeconds: z.number().min(0).max(3600).default(10),
  /** How long a question or a confirmation waits for its answer. */
  answerSeconds: z.number().positive().max(86_400).default(600),
  /** How long an approval made outside the client waits to be granted, and then to be used. */
  approvalSeconds: z.number().positive().max(604_800).default(3600),
  keepAliveSeconds: z.number().positive().max(3600).default(15),
});

export const configSchema = z.strictObject({
  listen: listenSchema.prefault('127.0.0.1:8787'),
  /** The address that people and clients use, where it is not the listen address. */
  publicUrl: webUrl
    .refine((url) => new URL(url).href === `${new URL(url).origin}/`, 'expected a URL with no path')
    .transform((url) => new URL(url).origin)
    .optional(),
  tls: tlsSchema.optional(),
  trustedProxies: trustedProxiesSchema,
  insecureHttp: z.boolean().default(false),
  /** Web pages, other than the console, that may send requests. */
  allowedOrigins: z.array(webUrl.transform((url) => new URL(url).origin)).default([]),
  signIn: signInSettingsSchema.prefault({}),
  limits: limitsSchema.prefault({}),
  sandbox: sandboxSettingsSchema.prefault({}),
  servers: z.record(serverNameSchema, serverSpecSchema).default({}),
  toolsets: z.record(toolsetNameSchema, toolsetSpecSchema).default({}),
  descriptions: descriptionsSchema,
  policy: policySchema.optional(),
  notifications: notificationsSchema,
  audit: auditSettingsSchema.prefault({}),
  scanner: scannerSettingsSchema.prefault({}),
});

export type Config = z.output<typeof configSchema>;
export type Limits = z.output<typeof limitsSchema>;
