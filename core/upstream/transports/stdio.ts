import { MAX_MESSAGE_BYTES } from '../../protocol/jsonrpc.js';
import { UpstreamError } from '../errors.js';
import type { WatchedProcess } from '../watched-process.js';
import { LineReader } from './line-reader.js';
import { LineWriter } from './line-writer.js';
import type { Receiver, Transport } from './transport.js';

/** Sent to the server and not yet read by it. */
const BACKLOG = { maxLength: 32 * MAX_MESSAGE_BYTES, maxStalledLength: 4 * MAX_MESSAGE_BYTES, stallMs: 5000 };

export class StdioTransport implements Transport {
  readonly streamPerRequest = false;
  readonly hasSession = false;

  private readonly input: LineWriter;

  constructor(private readonly server: WatchedProcess) {
    this.input = new LineWriter(server.process.stdin, BACKLOG);
  }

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
    if (!this.input.write(text)) throw new UpstreamError('unavailable', 'is not reading its input');
  }

  close(): Promise<void> {
    this.input.flush();
    return this.server.process.stop();
  }
}
