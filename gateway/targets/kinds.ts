import { X509Certificate } from 'node:crypto';
import type { z } from 'zod';
import { auditSettingsSchema } from '../../core/model/audit.js';
import { FieldError } from '../../core/model/field-error.js';
import { notificationsSchema } from '../../core/model/notifications.js';
import type { TargetKind, TargetSettings } from '../../core/model/targets.js';
import { REDACTED } from '../../core/secrets/known-secrets.js';

const ONLY_A_REFERENCE = /^(\w+ )?\$\{(env|secret):[^}]*\}$/;

/** What sets one kind of target apart. */
export interface KindRules<Settings> {
  readonly nameSchema: z.ZodType<string>;
  readonly schema: z.ZodType<Settings>;
  /** Without its credentials, for the API and the audit trail. */
  shown(settings: Settings): Settings;
  /** What was sent by API, with the stored value put back wherever it was sent as it is shown. */
  completed(sent: Settings, stored: Settings | undefined): Settings;
}

function shownValue(value: string): string {
  return ONLY_A_REFERENCE.test(value) ? value : REDACTED;
}

/** Slack's path is a credential, and anyone's query may be. */
function shownUrl({ url, format }: { url: string; format: string }): string {
  if (!/^https?:/i.test(url)) return url;
  const { origin, pathname, search, username } = new URL(url);
  if (format === 'slack' || username !== '') return `${origin}/${REDACTED}`;
  return search === '' ? url : `${origin}${pathname}?${REDACTED}`;
}

function completedUrl(sent: string, stored: { url: string; format: string } | undefined): string {
  if (stored && sent === shownUrl(stored)) return stored.url;
  if (sent.includes(REDACTED))
    throw new FieldError({ path: 'settings.url', message: 'part of it is hidden; enter the whole URL' });
  return sent;
}

function completedValue(field: string, sent: string, stored: string | undefined): string {
  if (sent !== REDACTED) return sent;
  if (stored === undefined)
    throw new FieldError({ path: `settings.${field}`, message: 'enter the value again' });
  return stored;
}

function mapValues(
  values: Readonly<Record<string, string>>,
  change: (value: string, key: string) => string,
): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, change(value, key)]));
}

/** Only the config file may name a file on the gateway's machine. */
function checkCertificate(text: string): void {
  try {
    new X509Certificate(text);
  } catch {
    throw new FieldError({
      path: 'settings.ca',
      message: 'expected a certificate, starting with -----BEGIN CERTIFICATE-----',
    });
  }
}

const webhooks = notificationsSchema.unwrap();
const sinks = auditSettingsSchema.shape.sinks.unwrap();

export const KINDS: { readonly [Kind in TargetKind]: KindRules<TargetSettings[Kind]> } = {
  notification: {
    nameSchema: webhooks.keyType,
    schema: webhooks.valueType,
    shown: (webhook) => ({
      ...webhook,
      url: shownUrl(webhook),
      secret: webhook.secret && shownValue(webhook.secret),
    }),
    completed(sent, stored) {
      const url = completedUrl(sent.url, stored);
      if (stored && url !== sent.url && shownUrl({ ...sent, url }) !== sent.url)
        throw new FieldError({
          path: 'settings.url',
          message: 'enter it again, since the format has changed',
        });
      return { ...sent, url, secret: sent.secret && completedValue('secret', sent.secret, stored?.secret) };
    },
  },
  export: {
    nameSchema: sinks.keyType,
    schema: sinks.valueType,
    shown: (sink) =>
      sink.type === 'syslog'
        ? sink
        : { ...sink, url: shownUrl(sink), headers: mapValues(sink.headers, shownValue) },
    completed(sent, stored) {
      if (sent.type === 'syslog') {
        if (sent.ca !== undefined) checkCertificate(sent.ca);
        return sent;
      }
      const url = completedUrl(sent.url, stored);
      // Credentials that followed a target to another host could be read there.
      const staysPut =
        stored && stored.type !== 'syslog' && new URL(stored.url).origin === new URL(url).origin;
      const kept = new Map(Object.entries(staysPut ? stored.headers : {}));
      const headers = mapValues(sent.headers, (value, key) =>
        completedValue(`headers.${key}`, value, kept.get(key)),
      );
      return { ...sent, url, headers };
    },
  },
};
