import type { Duplex, Readable, Writable } from 'node:stream';

/** Many streams over one pair of pipes, each with its own flow control. Either end may open one. */
export interface Channel {
  /** The far end receives `purpose` with the stream. Throws when the channel is closed or full. */
  open(purpose: unknown): Duplex;
  close(): void;
  readonly closed: Promise<void>;
}

export interface ChannelOptions {
  readonly Duplex: typeof Duplex;
  readonly input: Readable;
  readonly output: Writable;
  /** One end numbers its streams from 1 and the other from 2. */
  readonly firstId: 1 | 2;
  readonly onStream: (stream: Duplex, purpose: unknown) => void;
}

/**
 * A frame is a type byte, a stream id and a length, then that many bytes. A peer that breaks the
 * rules loses the channel. Runs on both sides of the sandbox's wall: see script.ts.
 */
export function openChannel({ Duplex, input, output, firstId, onStream }: ChannelOptions): Channel {
  const [OPEN, DATA, END, RESET, CREDIT] = [1, 2, 3, 4, 5];
  const HEADER_BYTES = 9;
  const MAX_FRAME_BYTES = 4 * 1024 * 1024;
  const WINDOW_BYTES = 256 * 1024;
  const MAX_STREAMS = 512;

  const streams = new Map<number, { stream: Duplex; receive(type: number, body: Buffer): void }>();
  let nextId: number = firstId;
  let header: Buffer | null = null;

  function send(type: number, id: number, body: Buffer = Buffer.alloc(0)): void {
    if (!output.writable) return;
    const start = Buffer.alloc(HEADER_BYTES, type);
    start.writeUInt32BE(id, 1);
    start.writeUInt32BE(body.length, 5);
    output.write(Buffer.concat([start, body]));
    if (output.writableLength > MAX_STREAMS * WINDOW_BYTES + MAX_FRAME_BYTES) close();
  }

  function addStream(id: number): Duplex {
    let credit = WINDOW_BYTES;
    let unacknowledged = 0;
    let peerEnded = false;
    let resumeWriting: (() => void) | undefined;

    function write(chunk: Buffer, done: () => void): void {
      if (!streams.has(id)) return done();
      const part = chunk.subarray(0, credit);
      credit -= part.length;
      if (part.length > 0) send(DATA, id, part);
      resumeWriting = part.length < chunk.length ? () => write(chunk.subarray(part.length), done) : undefined;
      if (!resumeWriting) done();
    }

    const stream = new Duplex({
      write: (chunk: Buffer, _encoding, done) => write(chunk, done),
      read() {
        if (unacknowledged > 0) send(CREDIT, id, Buffer.from(String(unacknowledged)));
        unacknowledged = 0;
      },
      final(done) {
        send(END, id);
        done();
      },
      destroy(error, done) {
        if (streams.delete(id)) send(RESET, id);
        done(error);
      },
    });

    function receive(type: number, body: Buffer): void {
      if (type === DATA && !peerEnded && (unacknowledged += body.length) <= WINDOW_BYTES) stream.push(body);
      else if (type === CREDIT && (credit += Number(body.toString())) <= WINDOW_BYTES) resumeWriting?.();
      else if (type === END) {
        peerEnded = true;
        stream.push(null);
      } else if (type === RESET) {
        streams.delete(id);
        // What arrived before an orderly end is still owed to the reader.
        if (peerEnded && !stream.readableEnded) stream.once('end', () => stream.destroy());
        else stream.destroy();
      } else close();
    }

    streams.set(id, { stream, receive });
    return stream.on('error', () => {});
  }

  function readFrames(): void {
    while (!input.destroyed && (header ??= input.read(HEADER_BYTES)) !== null) {
      const [type, id, length] = [header.readUInt8(0), header.readUInt32BE(1), header.readUInt32BE(5)];
      if (length > MAX_FRAME_BYTES) return close();
      const body: Buffer | null = length === 0 ? Buffer.alloc(0) : input.read(length);
      if (body === null) return;
      header = null;
      if (type !== OPEN) streams.get(id)?.receive(type, body);
      else if (streams.has(id) || id % 2 === firstId % 2) return close();
      else if (streams.size >= MAX_STREAMS) send(RESET, id);
      else onStream(addStream(id), JSON.parse(body.toString()));
    }
  }

  function close(): void {
    input.destroy();
    output.destroy();
    for (const { stream } of streams.values()) stream.destroy();
  }

  input.on('readable', () => {
    try {
      readFrames();
    } catch {
      close();
    }
  });
  input.on('error', close).on('end', close).on('close', close);
  output.on('error', close);

  return {
    close,
    closed: new Promise((resolve) => input.once('close', () => resolve())),
    open(purpose) {
      if (input.destroyed) throw new Error('the sandbox has ended');
      if (streams.size >= MAX_STREAMS) throw new Error(`more than ${MAX_STREAMS} connections are open`);
      const id = (nextId += 2);
      const stream = addStream(id);
      send(OPEN, id, Buffer.from(JSON.stringify(purpose)));
      return stream;
    },
  };
}
