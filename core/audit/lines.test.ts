import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { scratchFolder } from '../../test/support/gateway.js';
import { blocksOf, linesIn, linesOf } from './lines.js';

const folder = await scratchFolder();
const file = join(folder, 'lines');
afterAll(() => rm(folder, { recursive: true }));

const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(text, 'utf16le'),
  (text) => Buffer.from(text, 'utf16le').swap16(),
];
/** Some are longer than a chunk of the file, which then ends inside a character. */
const line = fc
  .tuple(fc.constantFrom('x', 'é', '—x', '🔑x'), fc.oneof(fc.nat(9), fc.nat(150_000)))
  .map(([unit, count]) => `{${unit.repeat(count)}}`);
const saved = fc.record({
  lines: fc.array(line, { minLength: 1, maxLength: 6 }),
  start: fc.constantFrom('', '\ufeff', '\n', '\ufeff \r\n\r\n'),
  between: fc.constantFrom('\n', '\r\n', '\r', ' \n\n\t'),
  end: fc.constantFrom('', '\n', '\r\n\x1a'),
  encode: fc.constantFrom(...ENCODINGS),
});

test('a file gives the same lines however it was saved, the first in a block by itself', async () => {
  const readsBack = async ({ lines, start, between, end, encode }) => {
    await writeFile(file, encode(start + lines.join(between) + end));
    const [read, blocks] = [[], []];
    for await (const text of linesOf(file)) read.push(text);
    for await (const block of blocksOf(file)) blocks.push(linesIn(block));
    expect(read).toEqual(lines);
    expect(blocks[0]).toEqual(lines.slice(0, 1));
  };
  await fc.assert(fc.asyncProperty(saved, readsBack), { seed: 1, numRuns: 150 });
});
