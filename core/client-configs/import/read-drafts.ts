import { problemText, validate } from '../../config/validate.js';
import type { ImportedEntry, SkippedEntry } from '../../model/client-configs.js';
import { InputError } from '../../model/errors.js';
import { serverSpecSchema } from '../../model/server.js';
import { shorten } from '../../text/printable.js';
import { ENTRY_NAME } from '../connect/snippet.js';
import { parseSettings } from '../settings-text.js';
import { type LocalEntry, readEntry, type RemoteEntry } from './client-entry.js';
import { type Draft, type Drafts, type Surroundings, Unimportable } from './draft.js';
import { launchOf } from './launch.js';
import { inputDefaults, type ListedEntry, listedEntries } from './listed-entries.js';
import { LocalServer } from './local-server.js';
import { firstFree, MAX_SERVER_NAME, serverNameFor } from './names.js';
import { Secrets } from './secrets.js';

const MAX_ENTRIES = 1000;

/** One server entry, and what is known of where it stood. */
export interface FoundEntry extends ListedEntry {
  readonly surroundings: Surroundings;
}

/** Throws an InputError if the text as a whole cannot be read. `origin` names it in that error. */
export function findEntries(text: string, origin: string, given: Surroundings): FoundEntry[] {
  const settings = parseSettings(text, origin);
  const entries = listedEntries(settings);
  if (entries.length > MAX_ENTRIES) throw new InputError(`${origin} lists more than ${MAX_ENTRIES} servers.`);
  const variables = { ...inputDefaults(settings), ...given.variables };
  return entries.map((entry) => ({
    ...entry,
    surroundings: { ...given, variables, folder: entry.folder ?? given.folder },
  }));
}

/** One bad entry is named and skipped, and the rest go on. A server that several clients list is taken once. */
export function draftsOf(entries: readonly FoundEntry[]): Drafts {
  const drafts = new Map<string, Draft>();
  const taken = new Map<string, string>();
  const skipped: SkippedEntry[] = [];
  for (const found of entries) {
    try {
      const wanted = serverNameFor(found.name);
      const { entry, secrets } = draftOf(wanted, found);
      const content = JSON.stringify([wanted, entry, secrets]);
      if (taken.has(content))
        throw new Unimportable(
          `It is listed more than once, and is imported once, as ${taken.get(content)}.`,
        );
      const name = firstFree(wanted, MAX_SERVER_NAME, (candidate) => !drafts.has(candidate));
      taken.set(content, name);
      drafts.set(name, draftOf(name, found));
    } catch (error) {
      if (!(error instanceof Unimportable)) throw error;
      skipped.push({ name: shorten(found.name, 200), reason: error.message });
    }
  }
  return { drafts: [...drafts.values()], skipped };
}

function draftOf(name: string, { name: written, value, disabled, surroundings }: FoundEntry): Draft {
  if (disabled) throw new Unimportable('It is disabled in the client.');
  const notes: string[] = [];
  const read = readEntry(value, notes);
  if (leadsToGatehouse(name, read)) throw new Unimportable('It is the connection to Gatehouse itself.');
  const target = 'url' in read ? read : launchOf(read, notes);
  const secrets = new Secrets(name, surroundings, notes);
  const described =
    'url' in target
      ? { entry: remoteEntry(target, secrets, notes), network: null }
      : new LocalServer(target, surroundings, secrets, notes).describe();

  const inlineSecrets = [described.entry.url, ...(described.entry.args ?? [])].some((text) =>
    text?.includes('${secret:'),
  );
  if (inlineSecrets) {
    const where = 'url' in target ? 'its URL' : "an argument, which this computer's process list shows";
    notes.push(`It is given a secret in ${where}, as it was by the client.`);
  }
  const entry = withoutEmptyKeys({ ...described.entry, ...(inlineSecrets && { inlineSecrets }) });
  const checked = validate(serverSpecSchema, entry);
  if (!checked.ok)
    throw new Unimportable(`It is not a valid server: ${checked.problems.map(problemText).join('; ')}.`);
  return {
    name,
    originalName: shorten(written, 200),
    entry,
    secrets: Object.fromEntries(secrets.values),
    network: described.network,
    notes: [...new Set(notes)],
  };
}

function leadsToGatehouse(name: string, entry: LocalEntry | RemoteEntry): boolean {
  if ('url' in entry)
    return (
      name === ENTRY_NAME || Object.values(entry.headers).some((value) => value.startsWith('Bearer gth_'))
    );
  return name === ENTRY_NAME || (entry.words.at(-1) === 'stdio' && 'GATEHOUSE_TOKEN' in entry.env);
}

function remoteEntry(remote: RemoteEntry, secrets: Secrets, notes: string[]): ImportedEntry {
  const { url, authorization } = secrets.hideInUrl(remote.url);
  const headers = Object.entries(remote.headers)
    .map(([name, text]) => [name, secrets.hide('header', name, text.trim())] as const)
    .filter(([name, value]) => {
      const isEmpty = /^(Bearer)?$/.test(value.trim());
      if (isEmpty) notes.push(`Left out the header ${shorten(name, 100)}, which is empty.`);
      return !isEmpty;
    });
  return {
    url,
    headers: { ...(authorization && { Authorization: authorization }), ...Object.fromEntries(headers) },
  };
}

function withoutEmptyKeys(entry: ImportedEntry): ImportedEntry {
  const isGiven = (value: unknown): boolean =>
    value !== undefined && (typeof value !== 'object' || Object.keys(value ?? {}).length > 0);
  return Object.fromEntries(Object.entries(entry).filter(([, value]) => isGiven(value)));
}
