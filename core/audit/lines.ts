import { createReadStream } from 'node:fs';
import { TextDecoder } from 'node:util';
import { codeOf, InputError, messageOf } from '../model/errors.js';

/** Above the longest line that an export can write: a payload at its highest cap, with every character escaped. */
const MAX_LINE_LENGTH = 128 * 1024 * 1024;

/** A file's lines, trimmed and without the blank ones, whatever encoding and line ends it was saved with. */
export async function* linesOf(path: string): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined;
  let open = '';
  for await (const chunk of chunksOf(path)) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const text = decoder.decode(chunk, { stream: true });
    const lines = (text.includes('\r') ? text.replaceAll('\r', '\n') : text).split('\n');
    lines[0] = open + lines[0];
    open = lines.pop() ?? '';
    if (open.length > MAX_LINE_LENGTH) throw new InputError(`Cannot read ${path}: a line exceeds 128 MiB.`);
    for (const line of lines) if (line.trim() !== '') yield line.trim();
  }
  // Old Windows tools end a file with Ctrl-Z.
  const last = open.replace('\x1a', '').trim();
  if (last !== '') yield last;
}

async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(path) as AsyncIterable<Buffer>;
  } catch (error) {
    const problem = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' }[codeOf(error) ?? ''];
    throw new InputError(`Cannot read ${path}: ${problem ?? messageOf(error)}.`);
  }
}

/** These files begin with an ASCII character, whose zero half gives UTF-16 away where there is no byte order mark. */
function encodingOf([first, second]: Buffer): string {
  if (first === 0xfe || first === 0) return 'utf-16be';
  return first === 0xff || second === 0 ? 'utf-16le' : 'utf-8';
}
