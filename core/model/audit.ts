import { z } from 'zod';

export const payloadModeSchema = z.enum(['full', 'redacted', 'metadata']);
export type PayloadMode = z.output<typeof payloadModeSchema>;

/** The `audit` section of the config file. */
export const auditSettingsSchema = z.strictObject({});
export type AuditSettings = z.output<typeof auditSettingsSchema>;
