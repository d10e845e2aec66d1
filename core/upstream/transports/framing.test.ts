import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answeredIdIn, excerptOf } from '../unreadable.js';
import { readEventStream } from './event-stream.js';
import { LineReader } from './line-reader.js';

const SEEDED = { seed: 1, numRuns: 500 };
const line = fc.string({ unit: 'grapheme', maxLength: 60, size: 'max' });
const cuts = fc.array(fc.nat());
const lineEnd = fc.constantFrom('\n', '\r\n');

function chunksOf(text, positions) {
  const bytes = Buffer.from(text);
  const edges = [
    0,
    ...positions.map((position) => position % (bytes.length + 1)).sort((a, b) => a - b),
    bytes.length,
  ];
  return edges.slice(1).map((end, index) => bytes.subarray(edges[index], end));
}

test('however the bytes are cut, each line within the limit arrives whole, and each other is reported', () => {
  fc.assert(
    fc.property(fc.array(line), cuts, lineEnd, (lines, positions, end) => {
      const seen = [];
      const reader = new LineReader(100, {
        line: (text) => seen.push(text),
        oversized: ({ tail }) => tail && seen.push(null),
      });
      for (const chunk of chunksOf(lines.map((text) => text + end).join(''), positions)) reader.push(chunk);
      reader.end();
      expect(seen).toEqual(lines.map((text) => (Buffer.byteLength(text + end) - 1 > 100 ? null : text)));
    }),
    SEEDED,
  );
});

test('however the bytes are cut, events arrive with their data, among comments', async () => {
  const events = fc.array(
    fc.array(
      line.map((text) => `x${text}`),
      { minLength: 1, maxLength: 3 },
    ),
  );
  await fc.assert(
    fc.asyncProperty(events, cuts, lineEnd, async (sent, positions, end) => {
      const frames = sent.map((data, id) =>
        [': comment', `id: ${id}`, ...data.map((text) => `data: ${text}`), '', ''].join(end),
      );
      const [seen, position] = [[], {}];
      const body = Readable.from(chunksOf(frames.join(''), positions));
      await readEventStream(
        body,
        { event: (type, data) => seen.push([type, data]), oversized: () => seen.push(null) },
        position,
      );
      expect(seen).toEqual(sent.map((data) => ['message', data.join('\n')]));
      expect(position.lastEventId).toBe(sent.length > 0 ? String(sent.length - 1) : undefined);
    }),
    SEEDED,
  );
});

test("an unreadable response's id is found in any order of members, and is never one from inside it", () => {
  const members = [
    '"jsonrpc": "2.0"',
    '"id": 42',
    `"result": {"id":7,"text":"${'x'.repeat(999)}","last":{"a":1,"id":8}}`,
  ];
  fc.assert(
    fc.property(fc.shuffledSubarray(members, { minLength: 3 }), (order) => {
      expect(answeredIdIn(excerptOf(`{${order.join(', ')}}`))).toBe(42);
    }),
    SEEDED,
  );
  expect(answeredIdIn(excerptOf('{"method":"sampling/createMessage","params":{},"id":42}'))).toBeUndefined();
});
