import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, resolve } from 'node:path';
import { CLIENTS } from '../../core/client-configs/clients.js';
import type { Surroundings } from '../../core/client-configs/import/draft.js';
import { findEntries, type FoundEntry } from '../../core/client-configs/import/read-drafts.js';
import { userFilesOf } from '../../core/client-configs/places.js';
import { MAX_SETTINGS_MIB } from '../../core/client-configs/settings-text.js';
import { plainText, readTextFile } from '../../core/text/read-text-file.js';

const MAX_VARIABLE_FILE_BYTES = 1024 * 1024;

/** The clients' files that exist: those for all projects, and those of the project in this folder. */
export function filesOnThisComputer(): string[] {
  const files = [
    ...userFiles(),
    ...CLIENTS.flatMap(({ projectFiles }) => projectFiles.map((file) => resolve(file))),
  ];
  return [...new Set(files)].filter((file) => existsSync(file));
}

export async function entriesInFile(
  file: string,
  given: Pick<Surroundings, 'variables' | 'writable'>,
): Promise<FoundEntry[]> {
  const surroundings = { ...given, home: homedir(), folder: projectOf(resolve(file)), readFile };
  return findEntries(await readTextFile(file, MAX_SETTINGS_MIB), file, surroundings);
}

function userFiles(): string[] {
  const computer = { platform: process.platform, home: homedir(), env: process.env };
  return CLIENTS.flatMap((client) => userFilesOf(client, computer));
}

/** A client reads its file for all projects in whichever project is open, for which this folder stands. */
function projectOf(file: string): string {
  if (userFiles().includes(file)) return process.cwd();
  const folder = dirname(file);
  return /^\.(vscode|cursor|zed|gemini|codex|opencode)$/.test(basename(folder)) ? dirname(folder) : folder;
}

function readFile(path: string): string | undefined {
  try {
    const found = statSync(path);
    return found.isFile() && found.size <= MAX_VARIABLE_FILE_BYTES
      ? plainText(readFileSync(path))
      : undefined;
  } catch {
    return undefined;
  }
}
