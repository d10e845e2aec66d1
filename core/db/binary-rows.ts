import pg from 'pg';

// The binary format of COPY: postgresql.org/docs/current/sql-copy.html

/** The signature, the flags and the length of an extension, which PostgreSQL leaves empty. */
const HEADER_BYTES = 19;
const END_OF_ROWS = -1;
const NULL_LENGTH = -1;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

/** The fields of one row, to be taken in the order of its columns. Each is null where SQL has NULL. */
export class BinaryRow {
  constructor(
    private readonly bytes: Buffer,
    private at: number,
  ) {}

  text(): string | null {
    const start = this.skipField();
    return start === undefined ? null : this.bytes.toString('utf8', start, this.at);
  }

  /** A `bytea` or a `uuid`, the latter without its hyphens. */
  hex(): string | null {
    const start = this.skipField();
    return start === undefined ? null : this.bytes.toString('hex', start, this.at);
  }

  /** Exact up to 2^53. */
  bigint(): number | null {
    const start = this.skipField();
    return start === undefined
      ? null
      : this.bytes.readInt32BE(start) * 2 ** 32 + this.bytes.readUInt32BE(start + 4);
  }

  /** In milliseconds since 1970. */
  timestamp(): number | null {
    const microseconds = this.bigint();
    return microseconds === null ? null : microseconds / 1000 + POSTGRES_EPOCH_MS;
  }

  /** Also null for an array that is no plain list: one with several dimensions, or that does not count from 1. */
  list<Item>(readItem: (row: BinaryRow) => Item): Item[] | null {
    const start = this.skipField();
    if (start === undefined) return null;
    const dimensions = this.bytes.readInt32BE(start);
    if (dimensions === 0) return [];
    if (dimensions > 1 || this.bytes.readInt32BE(start + 16) !== 1) return null;
    const elements = new BinaryRow(this.bytes, start + 20);
    const items: Item[] = [];
    while (elements.at < this.at) items.push(readItem(elements));
    return items;
  }

  /** Returns where its value starts. */
  private skipField(): number | undefined {
    const length = this.bytes.readInt32BE(this.at);
    const start = this.at + 4;
    this.at = start + Math.max(length, 0);
    return length === NULL_LENGTH ? undefined : start;
  }
}

/**
 * For walks over millions of rows, where writing and parsing values as text is much of the work.
 * COPY takes no parameters, so `select` must hold nobody else's text.
 */
export function selectBinary<Row>(
  db: Pick<pg.ClientBase, 'query'>,
  select: string,
  readRow: (row: BinaryRow) => Row,
): Promise<Row[]> {
  return new Promise((resolve, reject) => {
    const rows: Row[] = [];
    let start = HEADER_BYTES;
    const query = new pg.Query(`COPY (${select}) TO STDOUT (FORMAT binary)`, (error) =>
      error ? reject(error) : resolve(rows),
    );
    // The driver calls this for each message, and the protocol has one message for each row.
    const handleCopyData = ({ chunk }: { chunk: Buffer }): void => {
      try {
        if (chunk.readInt16BE(start) !== END_OF_ROWS) rows.push(readRow(new BinaryRow(chunk, start + 2)));
      } catch (error) {
        // Thrown from inside the driver, it would end the process.
        reject(error as Error);
      }
      start = 0;
    };
    db.query(Object.assign(query, { handleCopyData }));
  });
}
