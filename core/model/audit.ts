import { z } from 'zod';

export const payloadModeSchema = z.enum(['full', 'redacted', 'metadata']);
export type PayloadMode = z.output<typeof payloadModeSchema>;

/** What happens in a gateway besides calls. */
export const EVENT_ACTIONS = [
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
  'alert.raised',
  'pin.accepted',
] as const;
export type EventAction = (typeof EVENT_ACTIONS)[number];

/** What an admin changes. Each is recorded with the state before and after. */
export const CHANGE_ACTIONS = [
  'token.create',
  'token.revoke',
  'sign-in-link.create',
  'server.add',
  'server.remove',
  'server.restart',
  'server.upgrade',
  'server.rescan',
  'server.grants',
  'server.classes',
  'secret.set',
  'secret.remove',
  'master-key.rotate',
  'policy.set',
  'alert.accept',
  'config.load',
] as const;
export type ChangeAction = (typeof CHANGE_ACTIONS)[number];

/** The `audit` section of the config file. */
export const auditSettingsSchema = z.strictObject({});
export type AuditSettings = z.output<typeof auditSettingsSchema>;

export function withAbsoluteAuditPaths(
  settings: AuditSettings,
  _absolute: (path: string) => string,
): AuditSettings {
  return settings;
}
