import { z } from 'zod';
import type { SafetyFacts } from '../scores/safety-facts.js';

export type PackumentFacts = Omit<SafetyFacts, 'name' | 'archived' | 'weeklyDownloads'>;

const INSTALL_HOOKS = ['preinstall', 'install', 'postinstall'];

const fields = z.record(z.string(), z.unknown());
type Fields = z.output<typeof fields>;

/** Publishers have put every kind of value in every field, so one of the wrong kind counts as absent. */
function fieldsOf(value: unknown): Fields {
  return fields.safeParse(value).data ?? {};
}

/** The text of a field that may be a string, an object with one of `keys`, or a list of either. */
function textOf(value: unknown, ...keys: string[]): string | null {
  const texts = [value].flat().flatMap((item) => [item, ...keys.map((key) => fieldsOf(item)[key])]);
  return texts.find((text): text is string => typeof text === 'string' && text.trim() !== '') ?? null;
}

function lastRelease(times: Fields, versions: readonly (string | null)[]): Date | undefined {
  const dates = versions
    .map((version) => Date.parse(textOf(times[version ?? '']) ?? ''))
    .filter((date) => !Number.isNaN(date));
  return dates.length === 0 ? undefined : new Date(Math.max(...dates));
}

function deprecationOf(manifest: Fields, packument: Fields): string | null | undefined {
  const notice = manifest.deprecated === true ? 'no reason given' : textOf(manifest.deprecated);
  if (notice !== null) return notice;
  // npm always sends `time.modified`. Mirrors that leave it out are known to leave out the notices too.
  const carriesNotices =
    fieldsOf(packument.time).modified !== undefined ||
    Object.values(fieldsOf(packument.versions)).some((other) => fieldsOf(other).deprecated !== undefined);
  return carriesNotices ? null : undefined;
}

function installScriptsOf(manifest: Fields): Record<string, string> | undefined {
  if (manifest.scripts === undefined && manifest.hasInstallScript === true) return undefined;
  const scripts = fieldsOf(manifest.scripts);
  return Object.fromEntries(
    INSTALL_HOOKS.flatMap((hook) => (typeof scripts[hook] === 'string' ? [[hook, scripts[hook]]] : [])),
  );
}

/**
 * Reads one version out of a registry's document for a package, or its latest where a mirror lacks
 * that version. Null where the document has neither.
 */
export function readPackument(document: unknown, version: string): PackumentFacts | null {
  const packument = fieldsOf(document);
  const versions = fieldsOf(packument.versions);
  const latest = textOf(fieldsOf(packument['dist-tags']).latest);
  const judged = [version, latest].find((name) => name !== null && fields.safeParse(versions[name]).success);
  if (judged === undefined || judged === null) return null;

  const manifest = fieldsOf(versions[judged]);
  const declared = (key: string, ...parts: string[]): string | null =>
    textOf(manifest[key], ...parts) ?? textOf(packument[key], ...parts);

  return {
    deprecation: deprecationOf(manifest, packument),
    installScripts: installScriptsOf(manifest),
    // Not `time.modified`, which moves without any release, for example when an owner changes.
    lastActivity: lastRelease(fieldsOf(packument.time), [latest, judged]),
    repository: declared('repository', 'url'),
    license: declared('license', 'type', 'name', 'url') ?? declared('licenses', 'type', 'name', 'url'),
    runnable:
      textOf([manifest.bin, ...Object.values(fieldsOf(manifest.bin)), fieldsOf(manifest.directories).bin]) !==
      null,
    publisher: declared('author', 'name', 'email') ?? declared('maintainers', 'name', 'email'),
  };
}
