import { isArray, isObject, type Json } from '../../core/json/value.js';
import { opened, writeJson } from '../../core/json/write.js';
import { type KnownSecrets, REDACTED } from '../../core/secrets/known-secrets.js';

const MAX_RECORDED_LENGTH = 256 * 1024;

/** The text that was sent, up to a cap, and with none of the gateway's own secrets in it. */
export function recordedArguments(args: Json, secrets: KnownSecrets): { text: string; truncated: boolean } {
  let text = writeJson(args);
  // An escape can spell a secret in a way that a search of the text would miss.
  if (!secrets.isEmpty && (/\\[u/]/.test(text) || secrets.redact(text) !== text)) {
    text = writeJson(withoutSecrets(opened(args), secrets));
  }
  return {
    text: text.slice(0, MAX_RECORDED_LENGTH).toWellFormed(),
    truncated: text.length > MAX_RECORDED_LENGTH,
  };
}

function withoutSecrets(value: Json, secrets: KnownSecrets): Json {
  if (typeof value === 'string') return secrets.redact(value);
  if (isArray(value)) return value.map((item) => withoutSecrets(item, secrets));
  if (isObject(value)) {
    const members = Object.entries(value).map(([key, member = null]) => [
      secrets.redact(key),
      withoutSecrets(member, secrets),
    ]);
    return Object.fromEntries(members) as Json;
  }
  const text = writeJson(value);
  return secrets.redact(text) === text ? value : REDACTED;
}
