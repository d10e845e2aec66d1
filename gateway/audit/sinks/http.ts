import type { Dispatcher } from 'undici';
import type { SecretStore } from '../../../core/secrets/secret-store.js';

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

/** Follows no redirect, which would take credentials elsewhere, and repeats nothing of the answer, which may echo them. */
export async function post(
  { url, headers }: Endpoint,
  body: Body,
  { secrets, dispatcher }: Outbound,
  signal: AbortSignal,
): Promise<void> {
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
  await response.body.dump();
  if (response.statusCode >= 300) throw new Error(`it answered HTTP ${response.statusCode}`);
}
