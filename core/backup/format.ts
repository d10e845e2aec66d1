import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { z } from 'zod';
import { codeOf, InputError, messageOf } from '../model/errors.js';
import { LineReader } from '../upstream/transports/line-reader.js';

// A backup is gzipped text: a header, then for each table its rows as COPY writes them, and a closing line.

export const BACKUP_FORMAT = 'gatehouse-backup';
export const BACKUP_VERSION = 1;
/** COPY escapes every backslash, so no row can look like this. */
export const END_OF_TABLE = '\\.';

/** Above the largest row that a release writes, with its bytes in hex. */
const MAX_ROW_BYTES = 256 * 1024 * 1024;

const headerSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  version: z.literal(BACKUP_VERSION),
  release: z.string(),
  time: z.string(),
  /** The schema that the rows fit. */
  migrations: z.array(z.object({ name: z.string(), checksum: z.string() })),
  /** Referenced ones first. */
  tables: z.array(z.object({ name: z.string(), columns: z.array(z.string()) })),
  /** In base64. One that came from the environment is not here. */
  keys: z.object({ master: z.string().optional(), signing: z.string().optional() }),
});
export type BackupHeader = z.output<typeof headerSchema>;

/** Reads a backup from front to back. gzip's own checksum tells of any damage at the end. */
export class BackupReader {
  private readonly chunks: AsyncIterator<Buffer>;
  private readonly splitter: LineReader;
  private lines: string[] = [];

  constructor(private readonly path: string) {
    const text = pipeline(createReadStream(path), createGunzip(), () => undefined);
    this.chunks = text[Symbol.asyncIterator]() as AsyncIterator<Buffer>;
    this.splitter = new LineReader(MAX_ROW_BYTES, {
      line: (line) => void this.lines.push(line),
      oversized: () => {
        throw this.damaged('a row is larger than 256 MiB');
      },
    });
  }

  async header(): Promise<BackupHeader> {
    await this.fill();
    let value: { format?: unknown; version?: unknown } | undefined;
    try {
      value = JSON.parse(this.lines.shift() ?? '') as typeof value;
    } catch {
      throw this.foreign();
    }
    if (value?.format === BACKUP_FORMAT && Number(value.version) > BACKUP_VERSION)
      throw new InputError(`${this.path} was written by a newer Gatehouse; restore it with that release.`);
    const { data } = headerSchema.safeParse(value);
    if (!data) throw this.foreign();
    return data;
  }

  /** The next table's rows, as COPY reads them. */
  async *rows(): AsyncGenerator<string> {
    for (let end = -1; end === -1;) {
      if (!(await this.fill())) throw this.damaged('it ends inside a table');
      end = this.lines.indexOf(END_OF_TABLE);
      const rows = end === -1 ? this.lines : this.lines.slice(0, end);
      this.lines = end === -1 ? [] : this.lines.slice(end + 1);
      if (rows.length > 0) yield `${rows.join('\n')}\n`;
    }
  }

  async finish(): Promise<void> {
    if (await this.fill()) throw this.damaged('it goes on after its last table');
  }

  async close(): Promise<void> {
    await this.chunks.return?.();
  }

  /** False at the end of the file. */
  private async fill(): Promise<boolean> {
    while (this.lines.length === 0) {
      const next = await this.chunks.next().catch((error: unknown) => Promise.reject(this.unreadable(error)));
      if (next.done) return false;
      this.splitter.push(next.value);
    }
    return true;
  }

  private unreadable(error: unknown): InputError {
    const code = codeOf(error) ?? '';
    if (messageOf(error) === 'incorrect header check') return this.foreign();
    if (code.startsWith('Z_')) return this.damaged(messageOf(error));
    const problem = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' }[code] ?? messageOf(error);
    return new InputError(`Cannot read ${this.path}: ${problem}.`);
  }

  private foreign(): InputError {
    return new InputError(
      `${this.path} is not a backup as "gatehouse backup" writes it, which is a gzip file.`,
    );
  }

  private damaged(problem: string): InputError {
    return new InputError(`${this.path} is damaged or cut short (${problem}), so nothing was restored.`);
  }
}
