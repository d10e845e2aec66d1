import { Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { LineWriter } from './line-writer.js';

const MEBIBYTE = 1 << 20;
const LIMITS = { maxLength: 8 * MEBIBYTE, maxStalledLength: 2 * MEBIBYTE, stallMs: 5000 };
const LARGE = 'x'.repeat(MEBIBYTE);

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => void vi.useRealTimers());

/** A reader that takes one write each time it is told to. */
function slowReader() {
  const reader = { writes: [], take: () => undefined };
  const output = new Writable({
    write(chunk, _encoding, done) {
      reader.writes.push(chunk.toString());
      reader.take = done;
    },
  });
  return { reader, writer: new LineWriter(output, LIMITS) };
}

test('lines of one turn go out together, and later ones follow in order', async () => {
  const { reader, writer } = slowReader();
  for (const line of ['a', 'b']) writer.write(line);
  await nextTurn();
  for (const line of ['c', 'd']) writer.write(line);
  reader.take();
  await nextTurn();
  reader.take();
  await nextTurn();
  writer.write('e');
  writer.flush();
  expect(reader.writes).toEqual(['a\nb\n', 'c\nd\n', 'e\n']);
});

test('a reader that is slow but moving may fall further behind than one that has stopped', async () => {
  const { reader, writer } = slowReader();
  for (let count = 0; count < 6; count++) expect(writer.write(LARGE)).toBe(true);
  await nextTurn();
  vi.advanceTimersByTime(LIMITS.stallMs + 1);
  expect(writer.write('refused')).toBe(false);

  reader.take();
  await nextTurn();
  const accepted = Array.from({ length: 7 }, () => writer.write(LARGE));
  expect(accepted).toEqual([true, true, true, true, true, false, false]);
});
