import type { Readable } from 'node:stream';
import { settlesWithin } from '../async/deadline.js';
import type { ServerProcess } from '../sandbox/contract.js';
import { UpstreamError } from './errors.js';
import type { ServerLog } from './server-log.js';
import { LineReader } from './transports/line-reader.js';

const MAX_LINE_BYTES = 64 * 1024;
const LINES_IN_ERROR = 20;
const EXIT_GRACE_MS = 2000;

/** A server's process, with its stderr going to the server's log and its end turned into a reason. */
export class WatchedProcess {
  readonly ended: Promise<UpstreamError>;
  private readonly lastLines: string[] = [];
  private readonly readers: LineReader[] = [];

  constructor(
    readonly process: ServerProcess,
    private readonly log: ServerLog,
  ) {
    this.logOutput(process.stderr);
    this.ended = process.exited.then(({ cause, description }) => {
      for (const reader of this.readers) reader.end();
      if (cause !== 'stopped') log.append(`[gateway] The server ${description}.`);
      return new UpstreamError(
        cause === 'engine-lost' ? cause : 'closed',
        description,
        this.lastLines.join('\n') || undefined,
      );
    });
  }

  logOutput(stream: Readable): void {
    const keep = (text: string): void => {
      if (text.trim() === '') return;
      if (this.lastLines.push(this.log.append(text)) > LINES_IN_ERROR) this.lastLines.shift();
    };
    const reader = new LineReader(MAX_LINE_BYTES, {
      line: keep,
      // An excerpt could hold half a secret, which redaction would not recognise.
      oversized: ({ tail }) => keep(tail === '' ? '[gateway] A line of more than 64 KiB was left out.' : ''),
    });
    this.readers.push(reader);
    reader.follow(stream);
  }

  stopUnlessItExits(): void {
    void settlesWithin(this.ended, EXIT_GRACE_MS).then((exited) =>
      exited ? undefined : this.process.stop(),
    );
  }
}
