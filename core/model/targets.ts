import type { SecretSummary } from './api.js';
import type { SinkSettings } from './audit.js';
import type { Webhook } from './notifications.js';

/** The two kinds of place that the gateway sends to, and the settings of each. */
export interface TargetSettings {
  readonly notification: Webhook;
  readonly export: SinkSettings;
}
export type TargetKind = keyof TargetSettings;

export interface Target<Kind extends TargetKind = TargetKind> {
  readonly name: string;
  readonly managedBy: 'config' | 'api';
  /** To be sent back with a change. Null for one that the config file declares. */
  readonly revision: number | null;
  /** Credentials read `[redacted]`. A value that is sent back as it was shown keeps what is stored. */
  readonly settings: TargetSettings[Kind];
}

export interface Backlog {
  /** The notifications or events that it has not yet taken. */
  readonly waiting: number;
  /** Why the last delivery failed, if it did. */
  readonly error: string | null;
}

export type TargetStatus<Kind extends TargetKind = TargetKind> = Target<Kind> & Backlog;

export interface SecretUse extends SecretSummary {
  /** The notification and export targets that refer to it. */
  readonly usedByTargets: readonly string[];
}
