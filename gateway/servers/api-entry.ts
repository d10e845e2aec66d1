import { ConflictError, InputError } from '../../core/model/errors.js';
import { FieldError } from '../../core/model/field-error.js';
import { referencesOf } from '../../core/model/references.js';
import type { ServerSpec } from '../../core/model/server.js';
import type { Sandboxes } from '../../core/sandbox/sandboxes.js';
import { REDACTED } from '../../core/secrets/known-secrets.js';
import { entryOnRecord } from './entry-on-record.js';
import type { ManagedServer } from './managed-server.js';

/** An API caller may not do all that the config file may. */
export async function checkApiEntry(spec: ServerSpec, sandboxes: Pick<Sandboxes, 'check'>): Promise<void> {
  const reference = referencesOf(spec).find(({ kind }) => kind === 'env');
  if (reference) {
    throw new FieldError({
      path: ['entry', ...reference.path].join('.'),
      message: '${env:…} is accepted only from the config file; use ${secret:NAME}.',
    });
  }
  await sandboxes.check(spec, 'api').catch((error: unknown) => {
    if (!(error instanceof InputError)) throw error;
    throw new FieldError({ path: spec.sandbox ? 'entry.sandbox' : 'entry.mounts', message: error.message });
  });
}

export function refuseIfDeclared({ name, managedBy }: ManagedServer, verb: string): void {
  if (managedBy === 'config')
    throw new ConflictError(`"${name}" is declared in the config file; ${verb} it there.`);
}

/** Its entry, with the hosts that were granted since. */
export function specInForce({ spec, egress }: ManagedServer): ServerSpec {
  return { ...spec, egress: [...egress] };
}

/** The entry that an edit asks for. What was withheld from its author, and came back as shown, is kept. */
export function editedSpec(current: ServerSpec, given: ServerSpec): ServerSpec {
  const [before, after] = [current, given].map(({ url }) => url && new URL(url).origin);
  // People's connections, and the headers that nobody can read back, are meant for that origin alone.
  if (before !== after) {
    throw new FieldError({
      path: 'entry.url',
      message: 'a server cannot move to another host; add that as a new server',
    });
  }
  return restored(given, entryOnRecord(current), current, 'entry') as ServerSpec;
}

function restored(given: unknown, shown: unknown, actual: unknown, path: string): unknown {
  if (typeof given === 'string' && given === shown) return actual;
  if (given === REDACTED)
    throw new FieldError({ path, message: 'no value is stored under this name; give one' });
  if (typeof given !== 'object' || given === null || Array.isArray(given)) return given;
  const at = (object: unknown, key: string): unknown =>
    (object as Record<string, unknown> | undefined)?.[key];
  return Object.fromEntries(
    Object.entries(given).map(([key, value]) => [
      key,
      restored(value, at(shown, key), at(actual, key), `${path}.${key}`),
    ]),
  );
}
