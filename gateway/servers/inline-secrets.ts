import { fillReferences } from '../../core/model/references.js';
import type { ServerSpec } from '../../core/model/server.js';
import type { SecretStore } from '../../core/secrets/secret-store.js';

// Only an entry with `inlineSecrets` can hold a reference in these places.

export function filledArgs({ args }: ServerSpec, secrets: SecretStore): string[] {
  return args.map((arg) => filled(arg, secrets));
}

/** A value stays within its own segment or parameter, whatever characters it holds. */
export function filledUrl({ url = '' }: ServerSpec, secrets: SecretStore): URL {
  const encoded = (kind: string, name: string): string =>
    encodeURIComponent(filled(`\${${kind}:${name}}`, secrets).toWellFormed());
  return new URL(fillReferences({ url }, encoded).url ?? url);
}

function filled(text: string, secrets: SecretStore): string {
  return secrets.fill({ text }).text ?? '';
}
