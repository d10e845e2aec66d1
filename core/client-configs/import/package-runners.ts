import { quoted } from '../../text/printable.js';
import type { LocalEntry } from './client-entry.js';
import { Unimportable } from './draft.js';
import type { Launch } from './launch.js';
import { leadingOptions, namesOf, type Options, valuesOf } from './options.js';

const NPM_VALUES =
  /^(-[pcw]|--(package|call|registry|cache|prefix|userconfig|loglevel|node-options|workspace|shell))$/;
const UV_VALUES =
  /^(-[pwifcP]|--(from|spec|with(-editable|-requirements)?|python(-preference)?|(default-|extra-)?index(-url|-strategy)?|find-links|env-file|directory|project|constraints?|overrides?|(refresh|reinstall|upgrade)-package|prerelease|resolution|exclude-newer|cache-dir|config-file|link-mode|color|pip-args|allow-insecure-host))$/;

/** A path, an address or a repository, where a registry's name was expected. */
const ELSEWHERE = /^[./~\\]|^[\w+]+:(?!-)|:\/\/|^\w[\w.-]*\/|^\$\{[^}]*\}[\\/]|\.(tgz|whl|tar\.gz)$/;
/** These run a program of one's own, and are no server themselves. */
const SCRIPT_RUNNERS = /^(tsx|ts-node|dotenv-cli|@dotenvx\/dotenvx|node|bun|deno)(@|$)/;

export function npmLaunch({ words, ...entry }: LocalEntry, notes: string[]): Launch {
  const options = leadingOptions(words, NPM_VALUES);
  const [first, ...args] = options.rest;
  const packages = valuesOf(options, /^(-p|--package)$/);
  if (packages.length > 1) throw new Unimportable('It installs several packages, and a server is one.');
  const reference = fromRegistry(packages[0] ?? first, 'npm');
  if (SCRIPT_RUNNERS.test(reference)) {
    throw new Unimportable(
      `${quoted(reference)} only runs another program. Build that, and add it with "gatehouse server add NAME --command node".`,
    );
  }
  noteLeftOut(options, /^--(registry|userconfig)$/, "the gateway's own registry settings apply", notes);
  return {
    ...entry,
    kind: 'npm',
    reference: reference.replace(/@latest$/, ''),
    ...(packages.length > 0 && first !== undefined && { bin: first }),
    args: args[0] === '--' ? args.slice(1) : args,
  };
}

export function pypiLaunch({ words, ...entry }: LocalEntry, notes: string[]): Launch {
  const options = leadingOptions(words, UV_VALUES);
  const [first, ...args] = options.rest;
  const [from] = valuesOf(options, /^--(from|spec)$/);
  const wanted = fromRegistry(from ?? first, 'PyPI')
    .replaceAll(' ', '')
    .replace(/@latest$/, '')
    .replace('@', '==');
  const reference = wanted.replace(/(?:[<>]|[~!]=).*/, '');
  if (reference !== wanted)
    notes.push('Left out its range of versions: the newest is installed, and then pinned.');
  noteLeftOut(options, /^(-w|--with.*)$/, 'a server is one package with its own dependencies', notes);
  noteLeftOut(options, /^(-[if]|--find-links|--.*index.*)$/, "the gateway's own index applies", notes);
  return {
    ...entry,
    kind: 'pypi',
    reference,
    ...(from !== undefined && first !== undefined && { bin: first.replace(/\.exe$/, '') }),
    args,
    envFiles: [...entry.envFiles, ...valuesOf(options, /^--env-file$/)],
  };
}

function fromRegistry(reference: string | undefined, registry: string): string {
  if (!reference) throw new Unimportable('Its command line names no package.');
  if (!ELSEWHERE.test(reference)) return reference;
  throw new Unimportable(
    `It installs from a repository or a folder, and Gatehouse installs only what it can pin and score. Add its release on ${registry} or its image instead.`,
  );
}

function noteLeftOut(options: Options, pattern: RegExp, reason: string, notes: string[]): void {
  const names = namesOf(options, pattern);
  if (names.length > 0) notes.push(`Left out ${names.join(', ')}: ${reason}.`);
}
