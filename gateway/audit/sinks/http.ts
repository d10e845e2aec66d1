import type { Dispatcher } from 'undici';
import type { SecretStore } from '../../../core/secrets/secret-store.js';

const MAX_ANSWER_LENGTH = 64 * 1024;

/** The means to reach an address that an admin chose. */
export interface Outbound {
  readonly secrets: Pick<SecretStore, 'fill'>;
  readonly dispatcher: () => Promise<Dispatcher>;
}

export interface Endpoint {
  readonly url: string;
  readonly headers: Readonly<Record<string, string>>;
}

export interface Body {
  readonly type: string;
  readonly text: string;
}

/** Follows no redirect, which would take credentials elsewhere, and its errors repeat nothing of the answer, which may echo them. */
export async function post(
  { url, headers }: Endpoint,
  body: Body,
  { secrets, dispatcher }: Outbound,
  signal: AbortSignal,
): Promise<string> {
  const { origin, pathname, search } = new URL(url);
  const given = Object.entries(secrets.fill(headers)).map(([name, value]) => [name.toLowerCase(), value]);
  const response = await (
    await dispatcher()
  ).request({
    origin,
    path: pathname + search,
    method: 'POST',
    headers: { 'content-type': body.type, ...Object.fromEntries(given) },
    body: body.text,
    signal,
  });
  let answer = '';
  for await (const chunk of response.body) {
    answer += String(chunk);
    if (answer.length > MAX_ANSWER_LENGTH) break;
  }
  if (response.statusCode >= 300) throw new Error(`it answered HTTP ${response.statusCode}`);
  return answer;
}
