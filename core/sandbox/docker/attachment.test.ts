import { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitAttachment } from './attachment.js';

test('frames are sorted into their streams wherever the bytes are cut', async () => {
  const frames = fc.array(fc.record({ stream: fc.constantFrom(1, 2), body: fc.string({ maxLength: 40 }) }));
  await fc.assert(
    fc.asyncProperty(frames, fc.integer({ min: 1, max: 30 }), async (sent, cut) => {
      const bytes = Buffer.concat(
        sent.flatMap(({ stream, body }) => [
          Buffer.from([stream, 0, 0, 0, 0, 0, 0, body.length]),
          Buffer.from(body),
        ]),
      );
      const socket = new Duplex({ read() {} });
      const { stdout, stderr } = splitAttachment(socket);
      for (let offset = 0; offset < bytes.length; offset += cut)
        socket.push(bytes.subarray(offset, offset + cut));
      socket.push(null);
      const sentTo = (number: number) =>
        sent.map(({ stream, body }) => (stream === number ? body : '')).join('');
      expect(await Promise.all([text(stdout), text(stderr)])).toEqual([sentTo(1), sentTo(2)]);
    }),
    { seed: 1 },
  );
});
