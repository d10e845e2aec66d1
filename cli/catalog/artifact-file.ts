import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import type { ArtifactPage, Position } from '../../core/model/crawl.js';
import { InputError, messageOf, OperatorError } from '../../core/model/errors.js';
import { readTextFile } from '../../core/text/read-text-file.js';
import {
  type Artifact,
  ARTIFACT_DAYS,
  artifactHeader,
  parseArtifact,
} from '../../scanner/sources/artifact.js';
import { keyOfRow } from '../../scanner/sources/crawl.js';

/** Two runs at their bound on bytes, and about the longest text that Node can hold. */
export const MAX_ARTIFACT_MIB = 500;

/** The file that a crawl writes. It is also the crawl's memory: a later run on the same file goes on from it. */
export class ArtifactFile {
  readonly positions = new Map<string, Position>();
  /** A digest of the latest row under each key, so that what has not changed is not written twice. */
  private readonly digests = new Map<string, string>();

  private constructor(
    private readonly path: string,
    private readonly handle: FileHandle,
  ) {}

  /** `after` is an earlier artifact, whose positions apply to the sources that this one has not read yet. */
  static async open(path: string, after: string | undefined): Promise<ArtifactFile> {
    const earlier =
      after === undefined ? undefined : artifactIn(after, await readTextFile(after, MAX_ARTIFACT_MIB));
    const text = existsSync(path) ? await readTextFile(path, MAX_ARTIFACT_MIB) : '';
    const own = text.trim() === '' ? undefined : artifactIn(path, text);
    if (own?.isExpired) {
      throw new InputError(
        `${path} is more than ${ARTIFACT_DAYS} days old, and has expired. Write a new one with: --after ${path} --out NEW_FILE`,
      );
    }
    const handle = await open(path, 'a+', 0o600).catch((error: unknown) => {
      throw new InputError(`Cannot write ${path}: ${messageOf(error)}.`);
    });
    const file = new ArtifactFile(path, handle);
    const { buffer: start } = await handle.read(Buffer.alloc(2), 0, 2, 0);
    if (text !== '' && start.some((byte) => byte === 0 || byte === 0xff)) {
      await handle.close();
      throw new InputError(
        `${path} was saved as UTF-16, so nothing can be added to it. Use: --after ${path} --out NEW_FILE`,
      );
    }
    for (const { source, next } of [...(earlier?.pages ?? []), ...(own?.pages ?? [])])
      if (next) file.positions.set(source, next);
    for (const page of own?.pages ?? []) file.newRowsOf(page);
    if (!own) await file.write(`${JSON.stringify(artifactHeader(new Date()))}\n`);
    // A line that a crash cut short must not swallow the next one.
    else if (!text.endsWith('\n')) await file.write('\n');
    return file;
  }

  append(page: ArtifactPage): Promise<void> {
    return this.write(`${JSON.stringify({ ...page, rows: this.newRowsOf(page) })}\n`);
  }

  close(): Promise<void> {
    return this.handle.close();
  }

  private newRowsOf({ source, format, rows }: ArtifactPage): unknown[] {
    return rows.filter((row) => {
      const digest = createHash('sha256').update(JSON.stringify(row)).digest('base64');
      const key = `${source} ${keyOfRow(format, row) ?? digest}`;
      return this.digests.get(key) !== digest && this.digests.set(key, digest);
    });
  }

  private async write(text: string): Promise<void> {
    try {
      await this.handle.appendFile(text);
    } catch (error) {
      throw new OperatorError(
        `Cannot write ${this.path}: ${messageOf(error)}. The next run goes on from its last whole line.`,
      );
    }
  }
}

function artifactIn(path: string, text: string): Artifact {
  const artifact = parseArtifact(text, new Date());
  if (!artifact)
    throw new InputError(`${path} is not a crawl's artifact, and was left as it is. Name another file.`);
  return artifact;
}
