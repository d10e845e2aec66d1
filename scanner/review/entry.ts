import { InputError } from '../../core/model/errors.js';
import type { ReviewTarget } from '../../core/model/review.js';
import type { ServerJsonReading } from '../../core/model/server-json.js';
import { serverSpecSchema, sourceOf } from '../../core/model/server.js';
import { readServerJson } from '../../core/server-json/read.js';
import { type Extension, extensionOf } from '../../core/server-json/toolhive.js';
import { fieldsOf } from '../facts/fields.js';
import { identityOf } from '../facts/package-identity.js';

/** Where a server.json lies. */
export interface Place {
  /** Absolute, with forward slashes. */
  readonly path: string;
  /** The names of the files in its folder. */
  readonly neighbours: readonly string[];
}

/** The server under review. */
export interface Entry extends ServerJsonReading {
  readonly extension?: Extension;
  /** Absent for one that came through the API or in a list. */
  readonly place?: Place;
  /** It stands for a package or URL that came with no server.json, so there is no file to find fault with. */
  readonly isBare: boolean;
}

/** A file that has one of these was meant to be a server.json, even if it has no name. */
const TELLING_KEYS = ['packages', 'remotes', 'repository'];

const MAX_WAYS_TO_RUN = 100;

export function readEntry(value: unknown, place?: Place): Entry {
  const isMeant = TELLING_KEYS.some((key) => key in fieldsOf(value));
  const reading = readServerJson(value, isMeant ? '(no name)' : undefined);
  if (reading.server.packages.length + reading.server.remotes.length > MAX_WAYS_TO_RUN)
    throw new InputError(`This server.json has more than ${MAX_WAYS_TO_RUN} packages and remotes.`);
  return { ...reading, extension: extensionOf(reading.server), place, isBare: false };
}

export function entryFor(target: ReviewTarget): Entry {
  if ('serverJson' in target) return readEntry(target.serverJson);
  const typed = Object.entries(target).filter(([key]) => ['npm', 'pypi', 'url'].includes(key));
  const { data: spec, error } = serverSpecSchema.safeParse(Object.fromEntries(typed));
  if (!spec) {
    const problems = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
    throw new InputError(`Cannot review that (${problems.join('; ')}).`);
  }
  const source = sourceOf(spec);
  const pkg = identityOf({ source });
  const described = pkg
    ? {
        name: pkg.name,
        packages: [{ registryType: pkg.ecosystem, identifier: pkg.name, version: pkg.wanted }],
      }
    : { name: new URL(source.reference).host, remotes: [{ url: source.reference }] };
  return { ...readEntry(described), isBare: true };
}
