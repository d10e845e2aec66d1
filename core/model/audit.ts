import { z } from 'zod';
import type { Decision } from './calls.js';
import { secureUrl } from './urls.js';

export const payloadModeSchema = z.enum(['full', 'redacted', 'metadata']);
export type PayloadMode = z.output<typeof payloadModeSchema>;

/** What happens in a gateway besides calls. */
const EVENT_ACTIONS = [
  'gateway.start',
  'gateway.stop',
  'login.succeeded',
  'consent.requested',
  'consent.granted',
  'consent.refused',
  'consent.expired',
  'server.installed',
  'server.started',
  'server.stopped',
  'server.failed',
  'connection.expired',
  'alert.raised',
  'pin.accepted',
] as const;
export type EventAction = (typeof EVENT_ACTIONS)[number];

/** What an admin changes. Each is recorded with the state before and after. */
const CHANGE_ACTIONS = [
  'token.create',
  'token.revoke',
  'sign-in-link.create',
  'user.create',
  'user.update',
  'user.password',
  'group-mapping.add',
  'group-mapping.remove',
  'grant.create',
  'grant.revoke',
  'server.add',
  'server.edit',
  'server.enable',
  'server.disable',
  'server.remove',
  'server.restart',
  'server.upgrade',
  'server.rescan',
  'server.grants',
  'server.classes',
  'toolset.set',
  'toolset.remove',
  'description.set',
  'description.remove',
  'connection.add',
  'connection.remove',
  'secret.set',
  'secret.remove',
  'master-key.rotate',
  'policy.set',
  'config.reload',
  'target.set',
  'target.remove',
  'alert.accept',
  'alert.dismiss',
  'catalog.crawl',
  'catalog.import',
] as const;
export type ChangeAction = (typeof CHANGE_ACTIONS)[number];

/** What the trail records by itself. */
const OWN_ACTIONS = [
  'login.failed',
  'egress.allowed',
  'egress.blocked',
  'change.failed',
  'audit.read',
  'audit.exported',
  'audit.erased',
] as const;

/** Everything but the steps of a call, which are searched as calls. */
export const LISTED_ACTIONS = [...EVENT_ACTIONS, ...CHANGE_ACTIONS, ...OWN_ACTIONS] as const;
export type AuditAction = (typeof LISTED_ACTIONS)[number] | `call.${Decision | 'finished'}`;

export interface EventRecord {
  /** Its place in the log, from 0. */
  readonly position: number;
  readonly time: string;
  readonly action: AuditAction;
  readonly actor: string | null;
  readonly actorId: string | null;
  readonly server: string | null;
  readonly serverId: string | null;
  readonly callId: string | null;
  readonly details: Readonly<Record<string, unknown>>;
}

export interface EventPage {
  /** Newest first. */
  readonly events: readonly EventRecord[];
  readonly nextCursor: string | null;
}

export type DamageKind = 'edited' | 'missing' | 'moved' | 'unsigned' | 'rolled-back' | 'signature' | 'index';

export interface Damage {
  readonly kind: DamageKind;
  /** The first damaged event. Null where the damage is to no event. */
  readonly position: number | null;
  /** Above `position` where the damage spans a range, or can only be placed within one. */
  readonly through: number | null;
  readonly message: string;
}

export interface Verification {
  readonly ok: boolean;
  /** How many were checked, up to the first damage. */
  readonly events: number;
  readonly erasedEvents: number;
  readonly erasedPayloads: number;
  /** Payloads that a bundle was exported without. */
  readonly withheldPayloads: number;
  readonly damage: Damage | null;
  /** The public key that signatures were checked with. */
  readonly key: string;
  readonly checkpoint: string;
  readonly earlierCheckpoints: number;
}

/** How the latest check of the whole log came out. */
export interface LatestVerification extends Pick<Verification, 'ok' | 'events' | 'damage'> {
  readonly time: string;
}

export interface SinkStatus {
  readonly name: string;
  readonly delivered: number;
  readonly behind: number;
  readonly error: string | null;
}

export interface AuditStatus {
  readonly key: string;
  /** The newest signed note, and how many events it covers. */
  readonly checkpoint: string;
  readonly events: number;
  /** What keeps events from being sealed, or checkpoints from being published. */
  readonly problems: readonly string[];
  readonly sinks: readonly SinkStatus[];
}

export interface Erased {
  readonly payloads: number;
  readonly events: number;
}

const headers = z
  .record(
    z.string().regex(/^[\w-]+$/, 'not a valid header name'),
    z.string().regex(/^[^\r\n\0]*$/, 'must not contain a line break'),
  )
  .default({});

const endpoint = secureUrl.refine(
  (url) => !/^[^/]*\/\/[^/?#]*@|\$\{/.test(url),
  'put credentials and references in "headers", not in the URL',
);

const sinkContent = {
  format: z.enum(['json', 'ocsf']).default('json'),
  payloads: z.boolean().default(false),
};

const sinkSchema = z.discriminatedUnion(
  'type',
  [
    z.strictObject({ type: z.enum(['webhook', 'splunk', 'otlp']), url: endpoint, headers, ...sinkContent }),
    z.strictObject({
      type: z.literal('syslog'),
      url: z
        .string()
        .refine(
          (url) => /^(tcp|tls):\/\/[^/@]+:\d+$/.test(url) && URL.canParse(url),
          'expected tls://HOST:PORT or tcp://HOST:PORT; over UDP events would be lost unnoticed',
        ),
      /** A PEM file of authorities to trust in place of the usual ones. */
      ca: z.string().min(1).optional(),
      ...sinkContent,
    }),
  ],
  'expected the type webhook, splunk, syslog or otlp',
);
export type SinkSettings = z.output<typeof sinkSchema>;

const days = z.union(
  [z.number().positive().max(36_500), z.literal('forever')],
  'expected a number of days, or "forever"',
);
const length = z
  .int()
  .min(256)
  .max(8 * 1024 * 1024);

/** The `audit` section of the config file. */
export const auditSettingsSchema = z.strictObject({
  payloads: payloadModeSchema.default('redacted'),
  /** In characters. */
  maxArgumentsLength: length.default(256 * 1024),
  maxResultLength: length.default(64 * 1024),
  redact: z
    .strictObject({
      keys: z.array(z.string().min(1)).default([]),
      paths: z
        .array(
          z
            .string()
            .regex(/^[^.$[\]][^.[\]]*(\.[^.[\]]+)*$/, 'expected a path such as customer.cards.*.number'),
        )
        .default([]),
    })
    .prefault({}),
  retention: z
    .strictObject({ payloadDays: days.default(30), eventDays: days.default('forever') })
    .prefault({}),
  checkpoints: z
    .strictObject({
      file: z.string().min(1).optional(),
      url: endpoint.optional(),
      headers,
      everySeconds: z.number().min(0.1).max(86_400).default(60),
    })
    .prefault({}),
  sinks: z
    .record(
      z
        .string()
        .regex(/^[a-z][a-z0-9-]{0,39}$/, 'a sink is named with lower-case letters, digits and hyphens'),
      sinkSchema,
    )
    .default({}),
});
export type AuditSettings = z.output<typeof auditSettingsSchema>;

export function withAbsoluteAuditPaths(
  settings: AuditSettings,
  absolute: (path: string) => string,
): AuditSettings {
  const { checkpoints, sinks } = settings;
  const placed = (sink: SinkSettings): SinkSettings =>
    sink.type === 'syslog' && sink.ca ? { ...sink, ca: absolute(sink.ca) } : sink;
  return {
    ...settings,
    checkpoints: { ...checkpoints, file: checkpoints.file && absolute(checkpoints.file) },
    sinks: Object.fromEntries(Object.entries(sinks).map(([name, sink]) => [name, placed(sink)])),
  };
}
