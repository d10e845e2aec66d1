import { z } from 'zod';
import { secureUrl } from './urls.js';

const NOTIFICATION_TOPICS = ['alerts', 'approvals'] as const;
export type NotificationTopic = (typeof NOTIFICATION_TOPICS)[number];

const webhookSchema = z
  .strictObject({
    /** Slack's URL is itself a secret, so the whole of it may be a reference. */
    url: z.union(
      [z.string().regex(/^\$\{(env|secret):[^}]+\}$/), secureUrl],
      'expected an https URL, or a reference to one',
    ),
    format: z.enum(['generic', 'slack']).default('generic'),
    secret: z.string().min(1).optional(),
    topics: z
      .array(z.enum(NOTIFICATION_TOPICS))
      .min(1)
      .default([...NOTIFICATION_TOPICS]),
  })
  .refine(({ format, secret }) => format === 'slack' || secret !== undefined, {
    path: ['secret'],
    message: 'a generic webhook needs a secret to sign with, such as "${secret:webhook-key}"',
  });

/** The `notifications` section of the config file: webhooks by name. */
export const notificationsSchema = z
  .record(
    z.string().regex(/^\w[\w.-]{0,63}$/, 'a name is up to 64 letters, digits, dots or hyphens'),
    webhookSchema,
  )
  .default({});

export type Webhook = z.output<typeof webhookSchema>;
