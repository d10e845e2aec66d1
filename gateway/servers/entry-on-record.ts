import type { JsonObject } from '../../core/json/value.js';
import { REDACTED } from '../../core/secrets/known-secrets.js';
import { type ServerSpec, type Source, sourceOf } from '../../core/model/server.js';

/** A URL's query is a common place for a key. */
export function shownSource(spec: ServerSpec): Source {
  const { kind, reference } = sourceOf(spec);
  return { kind, reference: kind === 'url' ? reference.replace(/[?#].*/s, '') : reference };
}

/** A server's entry for the audit trail. People do write secrets into `env` and `headers`, so only references stay. */
export function entryOnRecord(spec: ServerSpec): JsonObject {
  const withoutValues = (values: Readonly<Record<string, string>>): JsonObject =>
    Object.fromEntries(
      Object.entries(values).map(([key, value]) => [
        key,
        /^(\w+ )?\$\{\w+:[^}]*\}$/.test(value) ? value : REDACTED,
      ]),
    );
  const { kind, reference } = shownSource(spec);
  const { clientSecret } = spec.oauth ?? {};
  const oauth =
    clientSecret === undefined ? {} : { oauth: { ...spec.oauth, ...withoutValues({ clientSecret }) } };
  return {
    ...spec,
    [kind]: reference,
    env: withoutValues(spec.env),
    headers: withoutValues(spec.headers),
    ...oauth,
  };
}
