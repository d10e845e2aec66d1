import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { Duplex, PassThrough } from 'node:stream';
import { buffer, text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { openChannel } from './channel.js';

function pair(onStream: (stream: Duplex, purpose: unknown) => void) {
  const [there, back] = [new PassThrough(), new PassThrough()];
  const far = openChannel({ Duplex, input: there, output: back, firstId: 1, onStream });
  const near = openChannel({ Duplex, input: back, output: there, firstId: 2, onStream() {} });
  return { near, far, there };
}

function frame(type: number, id: number, body: Buffer, length = body.length) {
  const header = Buffer.alloc(9, type);
  header.writeUInt32BE(id, 1);
  header.writeUInt32BE(length, 5);
  return Buffer.concat([header, body]);
}

test('a stream that nobody reads holds up neither the others nor much memory', async () => {
  const unread: Duplex[] = [];
  const { near } = pair((stream, purpose) =>
    purpose === 'echo' ? stream.pipe(stream) : unread.push(stream),
  );
  const bytes = randomBytes(4 * 1024 * 1024);
  near.open('stall').end(bytes);
  expect((await buffer(near.open('echo').end(bytes))).equals(bytes)).toBe(true);
  expect(unread[0]?.readableLength).toBe(256 * 1024);
  expect((await buffer(unread[0] as Duplex)).equals(bytes)).toBe(true);
});

test('what was written before an orderly close still arrives', async () => {
  const { near } = pair((stream) => stream.end('last words', () => stream.destroy()));
  const stream = near.open(null);
  await once(near.open(null).resume(), 'close');
  expect(await text(stream)).toBe('last words');
});

test('streams are capped, and end with their channel', async () => {
  const { near, far } = pair(() => {});
  const streams = Array.from({ length: 512 }, () => near.open(null));
  expect(() => near.open(null)).toThrow('more than 512');
  far.close();
  await near.closed;
  expect(streams.filter((stream) => !stream.destroyed)).toEqual([]);
});

const opened = frame(1, 2, Buffer.from('null'));

test.for([
  ['more than its window', [opened, frame(2, 2, Buffer.alloc(256 * 1024 + 1))]],
  ['data after its end', [opened, frame(3, 2, Buffer.alloc(0)), frame(2, 2, Buffer.from('x'))]],
  ['credit that it never earned', [opened, frame(5, 2, Buffer.from('1'))]],
  ['a huge frame', [frame(2, 2, Buffer.alloc(0), 2 ** 31)]],
  ['an id twice', [opened, opened]],
  ['a purpose that is not JSON', [frame(1, 2, Buffer.from('{'))]],
] as const)('a peer that sends %s loses the channel', async ([, frames]) => {
  const { far, there } = pair(() => {});
  there.write(Buffer.concat(frames));
  await far.closed;
  expect(() => far.open(null)).toThrow('has ended');
});
