import { z } from 'zod';
import type { ImportedEntry, NetworkNeed, SkippedEntry } from '../../model/client-configs.js';
import { serverNameSchema } from '../../model/server.js';

/** Linux passes at most 128 KiB in one environment variable. */
const MAX_SECRET_LENGTH = 100_000;

/** A server as one client's file describes it, before it is compared with what a gateway has. */
export interface Draft {
  readonly name: string;
  readonly originalName: string;
  readonly entry: ImportedEntry;
  /** The values of the secrets that the entry names. Null where the file leaves one open. */
  readonly secrets: Readonly<Record<string, string | null>>;
  readonly network: NetworkNeed | null;
  readonly notes: readonly string[];
}

export function isStorable(secret: string): boolean {
  return secret !== '' && secret.length <= MAX_SECRET_LENGTH && !secret.includes('\0');
}

/** The entry is checked later, by itself, so that one bad entry does not stop the others. */
export const draftSchema: z.ZodType<Draft> = z.strictObject({
  name: serverNameSchema,
  originalName: z.string(),
  entry: z.looseObject({}),
  secrets: z.record(z.string().regex(/^[a-z][a-z\d-]{0,99}$/), z.string().refine(isStorable).nullable()),
  network: z
    .strictObject({ need: z.enum(['none', 'hosts', 'unknown']), hosts: z.array(z.string()) })
    .nullable(),
  notes: z.array(z.string()),
});

export interface Drafts {
  readonly drafts: readonly Draft[];
  readonly skipped: readonly SkippedEntry[];
}

/** Why one entry is skipped. The message may name a program, an option or a variable, but never a value. */
export class Unimportable extends Error {
  override readonly name: string = 'Unimportable';
}

/** What is known of the computer that a file came from. Of a pasted text, next to nothing is. */
export interface Surroundings {
  readonly variables: Readonly<Record<string, string | undefined>>;
  readonly home?: string;
  /** The project that the file belongs to, where relative paths start. */
  readonly folder?: string;
  /** Undefined for a file that cannot be read. */
  readonly readFile?: (path: string) => string | undefined;
  /** Propose every path argument's mount as writable. */
  readonly writable?: boolean;
}
