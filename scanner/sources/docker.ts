import { parse } from 'yaml';
import { isFields } from '../../core/model/unchecked.js';
import { FetchError } from '../../core/net/guarded-client.js';
import { fieldsOf } from '../facts/fields.js';
import { MIB } from './bounds.js';
import type { Batch, SourceReader } from './reader.js';

const MAX_CATALOG_BYTES = 16 * MIB;

interface DockerRow {
  readonly id: string;
  readonly entry: unknown;
}

/** Docker serves the same catalog as JSON and as YAML. Throws the parser's own error, which says where. */
export function parseJsonOrYaml(text: string): unknown {
  return /^\s*[[{]/.test(text) ? JSON.parse(text) : parse(text, { logLevel: 'error', uniqueKeys: false });
}

function rowsIn(text: string): DockerRow[] | undefined {
  try {
    return dockerRowsOf(parseJsonOrYaml(text));
  } catch {
    return undefined;
  }
}

/** By id, so that a later run finds its place. Undefined for anything but a catalog. */
export function dockerRowsOf(document: unknown): DockerRow[] | undefined {
  const { registry } = fieldsOf(document);
  if (!isFields(registry)) return undefined;
  return Object.keys(registry)
    .sort()
    .map((id) => ({ id, entry: registry[id] }));
}

/** Docker's catalog: one document, with no paging. */
export const dockerReader: SourceReader = {
  identify(row) {
    const { id } = fieldsOf(row);
    return typeof id === 'string' ? { name: id, version: '' } : undefined;
  },

  async *batches({ source, position, get }): AsyncIterable<Batch> {
    const accept = 'application/json, application/yaml';
    const { text } = await get({ url: source.url, accept, maxBytes: MAX_CATALOG_BYTES });
    const rows = rowsIn(text);
    if (!rows) throw new FetchError('its answer is not a Docker catalog');
    // An empty catalog is far likelier a fault than the removal of every server.
    const roster = rows.length > 0 ? rows.map(({ id }) => id) : undefined;
    yield { origin: source.url.href, rows, roster, at: position, next: { url: position.url }, isLast: true };
  },
};
