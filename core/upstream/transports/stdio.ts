import { MAX_MESSAGE_BYTES } from '../../protocol/jsonrpc.js';
import { UpstreamError } from '../errors.js';
import type { WatchedProcess } from '../watched-process.js';
import { LineReader } from './line-reader.js';
import type { Receiver, Transport } from './transport.js';

/** Written to the server and not yet read by it. */
const MAX_BACKLOG_BYTES = 4 * MAX_MESSAGE_BYTES;

export class StdioTransport implements Transport {
  readonly streamPerRequest = false;
  readonly hasSession = false;

  private unsent = '';

  constructor(private readonly server: WatchedProcess) {}

  start(receiver: Receiver): void {
    const { stdin, stdout } = this.server.process;
    const lines = new LineReader(MAX_MESSAGE_BYTES, {
      line: (text) => receiver.message(text),
      oversized: (excerpt) => receiver.oversized(excerpt),
    });
    lines.follow(stdout);
    // A server that closes either pipe is of no more use. Its exit then gives the reason.
    stdout.once('end', () => this.server.stopUnlessItExits());
    stdin.on('error', () => this.server.stopUnlessItExits());
    void this.server.ended.then((reason) => {
      lines.end();
      receiver.closed(reason);
    });
  }

  async send(text: string): Promise<void> {
    const { stdin } = this.server.process;
    if (stdin.writableLength + this.unsent.length > MAX_BACKLOG_BYTES)
      throw new UpstreamError('unavailable', 'is not reading its input');
    // Calls that were committed together go out in one system call.
    if (this.unsent === '') process.nextTick(() => this.flush());
    this.unsent += `${text}\n`;
  }

  close(): Promise<void> {
    this.flush();
    return this.server.process.stop();
  }

  private flush(): void {
    if (this.unsent !== '') this.server.process.stdin.write(this.unsent);
    this.unsent = '';
  }
}
