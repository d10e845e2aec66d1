import { type Duplex, PassThrough, type Readable, Writable } from 'node:stream';

export interface Attachment {
  readonly stdin: Writable;
  readonly stdout: Readable;
  readonly stderr: Readable;
  detach(): void;
}

const HEADER_BYTES = 8;
const STDERR = 2;

/**
 * Splits an attached connection into a container's three streams. The engine frames output as a stream
 * number, three zeros and a length. dockerode's own splitter has no backpressure.
 */
export function splitAttachment(socket: Duplex): Attachment {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  let header = Buffer.alloc(0);
  let target = stdout;
  let remaining = 0;

  socket.on('data', (chunk: Buffer) => {
    for (let offset = 0; offset < chunk.length;) {
      const part = chunk.subarray(offset, offset + (remaining || HEADER_BYTES - header.length));
      offset += part.length;
      if (remaining > 0) {
        remaining -= part.length;
        if (!target.destroyed && !target.write(part)) socket.pause();
      } else if ((header = Buffer.concat([header, part])).length === HEADER_BYTES) {
        target = header[0] === STDERR ? stderr : stdout;
        remaining = header.readUInt32BE(4);
        header = Buffer.alloc(0);
      }
    }
  });
  const resume = (): void => {
    if (!stdout.writableNeedDrain && !stderr.writableNeedDrain) socket.resume();
  };
  const end = (): void => [stdout, stderr].forEach((output) => output.end());
  for (const output of [stdout, stderr]) output.on('drain', resume).on('close', resume);
  socket.on('error', end).on('end', end).on('close', end);

  const stdin = new Writable({
    write: (chunk: Buffer, _encoding, done) => void socket.write(chunk, done),
    final: (done) => void socket.end(done),
  });
  return { stdin, stdout, stderr, detach: () => void socket.destroy() };
}
