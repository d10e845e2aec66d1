import { randomUUID } from 'node:crypto';
import { InputError } from '../../core/model/errors.js';
import type { ScanTarget } from '../../core/model/scan.js';
import { serverSpecSchema, sourceOf } from '../../core/model/server.js';

const FORMS = 'Name the server as npm:NAME, pypi:NAME or an http(s) URL.';

/** Holds what was typed to the same rules as a server's entry in the config file. */
export function readTarget(server: string, args: readonly string[], bin: string | undefined): ScanTarget {
  const [, kind, reference] = /^(npm|pypi):(.*)$/s.exec(server) ?? [];
  if (kind === undefined && !/^https?:\/\//i.test(server)) throw new InputError(FORMS);
  const { data: spec, error } = serverSpecSchema.safeParse({
    [kind ?? 'url']: reference ?? server,
    args,
    bin,
  });
  if (!spec) {
    const problems = error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`);
    throw new InputError(`Cannot scan that (${problems.join('; ')}).`);
  }
  return { serverId: randomUUID(), name: 'scan', source: sourceOf(spec), args, bin };
}
