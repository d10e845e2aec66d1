import { posix, win32 } from 'node:path';
import { quoted } from '../../text/printable.js';
import { type Surroundings, Unimportable } from './draft.js';

const WINDOWS = /^(?:[A-Za-z]:[\\/]|\\\\)/;

/** A file may come from another system than this one, so each path says by its shape whose rules apply. */
export function rulesFor(path: string): typeof posix {
  return WINDOWS.test(path) ? win32 : posix;
}

export function looksLikePath(text: string): boolean {
  return WINDOWS.test(text) || /^(?:\/(?!\/)|(?:~|\.\.?)(?:[\\/]|$))/.test(text);
}

export function absolutePath(path: string, { home, folder }: Surroundings): string {
  if (WINDOWS.test(path) || path.startsWith('/')) return rulesFor(path).resolve(path);
  const [start, rest] = /^~(?:[\\/]|$)/.test(path) ? [home, path.slice(2)] : [folder, path];
  if (start !== undefined) return rulesFor(start).resolve(start, rest.replaceAll('\\', '/'));
  throw new Unimportable(`There is no telling where ${quoted(path)} is. Write the path in full.`);
}
