import type { SinkSettings } from '../../core/model/audit.js';
import type { NotificationTopic, Webhook } from '../../core/model/notifications.js';

export const WEBHOOK_FORMATS: Record<Webhook['format'], string> = {
  slack: 'Slack',
  generic: 'Signed webhook',
};

export const TOPICS: Record<NotificationTopic, string> = { approvals: 'Waiting calls', alerts: 'Alerts' };

export const SINK_TYPES: Record<SinkSettings['type'], string> = {
  webhook: 'Webhook',
  splunk: 'Splunk',
  otlp: 'OpenTelemetry',
  syslog: 'Syslog',
};

/** What the gateway shows in place of a credential. Sent back, it keeps the stored one. */
export const HIDDEN = '[redacted]';
