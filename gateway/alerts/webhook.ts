import { createHmac } from 'node:crypto';
import type { Webhook } from '../../core/model/notifications.js';

export interface Notice {
  readonly type: string;
  /** A sentence, which may hold names that a server or a caller chose. */
  readonly text: string;
  readonly link: string;
  readonly data: object;
}

export function bodyOf({ type, text, link, data }: Notice, format: Webhook['format'], time: Date): string {
  if (format === 'generic')
    return JSON.stringify({ type, timestamp: time.toISOString(), data: { ...data, text, link } });
  // Plain text and escaping keep a tool's name from becoming a link or a mention.
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return JSON.stringify({
    text: `${escaped} ${link}`,
    mrkdwn: false,
    blocks: [
      { type: 'section', text: { type: 'plain_text', text: escaped, emoji: false } },
      { type: 'section', text: { type: 'mrkdwn', text: `<${link}|Open in Gatehouse>` } },
    ],
  });
}

/** The Standard Webhooks scheme, so that its libraries can check us. A `whsec_` secret is base64; any other is used as it is. */
export function signatureHeaders(
  secret: string,
  id: string,
  body: string,
  time: Date,
): Record<string, string> {
  const key = secret.startsWith('whsec_') ? Buffer.from(secret.slice('whsec_'.length), 'base64') : secret;
  const timestamp = String(Math.floor(time.getTime() / 1000));
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': `v1,${signature}` };
}
