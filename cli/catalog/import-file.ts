import { basename } from 'node:path';
import type { ArtifactPage } from '../../core/model/crawl.js';
import { InputError, messageOf } from '../../core/model/errors.js';
import { FetchError } from '../../core/net/guarded-client.js';
import { shorten } from '../../core/text/printable.js';
import { readTextFile } from '../../core/text/read-text-file.js';
import { fieldsOf } from '../../scanner/facts/fields.js';
import { ARTIFACT_DAYS, parseArtifact } from '../../scanner/sources/artifact.js';
import { dockerRowsOf, parseJsonOrYaml } from '../../scanner/sources/docker.js';
import { registryRowsOf } from '../../scanner/sources/registry.js';
import { parseSitemap, pointersOf } from '../../scanner/sources/sitemap.js';
import { MAX_ARTIFACT_MIB } from './artifact-file.js';

/** The admin API takes a mebibyte at a time. */
const MAX_UPLOAD_BYTES = 900 * 1024;
const MAX_UPLOAD_ROWS = 500;

export interface ImportFile {
  /** Each small enough for one request. */
  readonly pages: readonly ArtifactPage[];
  /** What is left out, as sentences. */
  readonly warnings: readonly string[];
}

/** Reads a crawl's artifact, or a saved answer of a source. Such an answer is credited to `source`. */
export async function readImportFile(path: string, source: string | undefined): Promise<ImportFile> {
  const text = await readTextFile(path, MAX_ARTIFACT_MIB);
  const now = new Date();
  const artifact = parseArtifact(text, now);
  if (artifact?.isExpired)
    throw new InputError(`${path} is more than ${ARTIFACT_DAYS} days old, and has expired. Crawl again.`);
  if (artifact && source !== undefined)
    throw new InputError(`${path} names its own sources, so --source does not apply.`);
  const pages = artifact?.pages ?? [
    {
      source: source ?? 'file',
      origin: basename(path),
      observedAt: now.toISOString(),
      ...savedAnswer(path, text),
    },
  ];
  const warnings = (artifact?.damagedLines ?? []).map(
    (line) => `Line ${line} is damaged or was cut short, and is skipped.`,
  );
  return { pages: pages.flatMap((page) => split(page, warnings)), warnings };
}

function savedAnswer(path: string, text: string): Pick<ArtifactPage, 'format' | 'rows'> {
  if (text.trimStart().startsWith('<')) {
    try {
      const sitemap = parseSitemap(text);
      if (sitemap.isIndex) throw new FetchError('it is an index; import the sitemaps that it lists');
      return { format: 'sitemap', rows: pointersOf(sitemap) };
    } catch (error) {
      throw error instanceof FetchError ? new InputError(`Cannot import ${path}: ${error.message}.`) : error;
    }
  }
  const document = documentIn(path, text);
  const docker = dockerRowsOf(document);
  if (docker) return { format: 'docker', rows: docker };
  const rows = registryRowsOf(document) ?? registryRowsOf(fieldsOf(document).data) ?? bareRows(document);
  if (rows) return { format: 'registry', rows };
  const problem = text.trim() === '' ? 'it is empty' : 'it lists no servers in a known format';
  throw new InputError(
    `Cannot import ${path}: ${problem}. Expected the output of "gatehouse crawl", a registry's /v0.1/servers answer, server.json files, a Docker catalog or a sitemap.`,
  );
}

function documentIn(path: string, text: string): unknown {
  if (text.slice(0, 200).includes('"gatehouse-crawl"'))
    throw new InputError(
      `Cannot import ${path}: it does not begin with an artifact's header as "gatehouse crawl" writes it.`,
    );
  try {
    return parseJsonOrYaml(text);
  } catch (error) {
    const [cause = ''] = messageOf(error).split(/:?\n/);
    throw new InputError(`Cannot import ${path}: it is not valid JSON or YAML (${shorten(cause, 200)}).`);
  }
}

/** One server.json, or a list of them. */
function bareRows(document: unknown): unknown[] | undefined {
  const rows: unknown[] = [document].flat();
  return rows.map(fieldsOf).some((row) => 'server' in row || ('name' in row && 'version' in row))
    ? rows
    : undefined;
}

function split({ rows, roster, next: _position, ...page }: ArtifactPage, warnings: string[]): ArtifactPage[] {
  const parts: ArtifactPage[] = roster ? [{ ...page, rows: [], roster }] : [];
  let part: unknown[] = [];
  let room = 0;
  for (const row of rows) {
    const bytes = sizeOf(row);
    if (bytes > MAX_UPLOAD_BYTES) {
      warnings.push(
        `A row of ${page.source} is larger than ${MAX_UPLOAD_BYTES / 1024} KiB or nested too deeply, and is skipped.`,
      );
      continue;
    }
    if (bytes > room || part.length === MAX_UPLOAD_ROWS) {
      parts.push({ ...page, rows: (part = []) });
      room = MAX_UPLOAD_BYTES;
    }
    part.push(withoutPrototypeKeys(row));
    room -= bytes;
  }
  return parts;
}

function sizeOf(row: unknown): number {
  try {
    return Buffer.byteLength(JSON.stringify(row)) + 1;
  } catch {
    return Infinity;
  }
}

/** The API refuses a whole request that holds such a key, and one row must not cost the others. */
function withoutPrototypeKeys(row: unknown): unknown {
  const text = JSON.stringify(row);
  if (!/"(__proto__|prototype)":/.test(text)) return row;
  return JSON.parse(text, (key, value: unknown) =>
    key === '__proto__' || key === 'prototype' ? undefined : value,
  );
}
