import { readdir } from 'node:fs/promises';
import { dirname, resolve, sep } from 'node:path';
import { toPlain } from '../../core/json/write.js';
import { InputError } from '../../core/model/errors.js';
import { readTextFile } from '../../core/text/read-text-file.js';
import { type Entry, readEntry } from '../../scanner/review/entry.js';
import { serversIn, unwrapRow } from '../../scanner/review/lists.js';
import { readJsonDocument } from '../lint/json-document.js';

interface EntryFile {
  readonly entries: readonly Entry[];
  readonly isList: boolean;
}

export async function readEntries(file: string): Promise<EntryFile> {
  const document = await readDocument(file);
  const listed = serversIn(document);
  if (listed?.length === 0) throw new InputError(`Cannot review ${file}: its list of servers is empty.`);
  if (listed) {
    const entries = listed.map((server, index) =>
      naming(`item ${index + 1} of ${file}`, () => readEntry(server)),
    );
    return { entries, isList: true };
  }
  const path = resolve(file);
  // A folder that cannot be listed shows no icon, which is then a finding.
  const place = { path: path.replaceAll(sep, '/'), neighbours: await readdir(dirname(path)).catch(() => []) };
  return { entries: [naming(file, () => readEntry(unwrapRow(document), place))], isList: false };
}

export async function readOlder(file: string): Promise<unknown> {
  const older = unwrapRow(await readDocument(file));
  naming(file, () => readEntry(older));
  return older;
}

async function readDocument(file: string): Promise<unknown> {
  const text = await readTextFile(file);
  return toPlain(naming(file, () => readJsonDocument(text)).value);
}

function naming<T>(file: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `Cannot review ${file}: ${error.message.replace(/^This/, 'this').replace(/\.$/, '')}.`,
    );
  }
}
