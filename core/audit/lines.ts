import { createReadStream } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { TextDecoder } from 'node:util';
import { codeOf, InputError, messageOf } from '../model/errors.js';

/** Above the longest line that an export can write: a payload at its highest cap, with every character escaped. */
const MAX_LINE_LENGTH = 128 * 1024 * 1024;
/** Just below the size at which V8 asks the system for memory for each string. */
const CHUNK_BYTES = 120 * 1024;
/** Each read waits for another thread. */
const READ_BYTES = 8 * CHUNK_BYTES;

/** A file's lines, trimmed and without the blank ones, whatever encoding and line ends it was saved with. */
export async function* linesOf(path: string): AsyncGenerator<string> {
  for await (const block of blocksOf(path)) yield* linesIn(block);
}

export function linesIn(block: string): string[] {
  return block
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '');
}

/** A file's text in blocks of whole lines, for `linesIn`. Its first line that is not blank is a block by itself. */
export async function* blocksOf(path: string): AsyncGenerator<string> {
  let decode: ((chunk: Buffer) => string) | undefined;
  let isFirst = true;
  let open = '';
  for await (const chunk of chunksOf(path)) {
    decode ??= decoderFor(chunk);
    const decoded = decode(chunk);
    const text = decoded.includes('\r') ? decoded.replaceAll('\r', '\n') : decoded;
    const end = text.lastIndexOf('\n') + 1;
    const block = end === 0 ? '' : (open + text.slice(0, end)).trimStart();
    open = end === 0 ? open + text : text.slice(end);
    if (open.length > MAX_LINE_LENGTH) throw new InputError(`Cannot read ${path}: a line exceeds 128 MiB.`);
    if (block === '') continue;
    const cut = isFirst ? block.indexOf('\n') : 0;
    if (isFirst) yield block.slice(0, cut);
    isFirst = false;
    yield block.slice(cut);
  }
  // Old Windows tools end a file with Ctrl-Z.
  yield open.replace('\x1a', '');
}

async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  try {
    for await (const read of createReadStream(path, { highWaterMark: READ_BYTES }) as AsyncIterable<Buffer>) {
      for (let at = 0; at < read.length; at += CHUNK_BYTES) yield read.subarray(at, at + CHUNK_BYTES);
    }
  } catch (error) {
    const problem = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' }[codeOf(error) ?? ''];
    throw new InputError(`Cannot read ${path}: ${problem ?? messageOf(error)}.`);
  }
}

/** These files begin with an ASCII character, whose zero half gives UTF-16 away where there is no byte order mark. */
function decoderFor([first, second]: Buffer): (chunk: Buffer) => string {
  const isBigEndian = first === 0xfe || first === 0;
  if (isBigEndian || first === 0xff || second === 0) {
    const decoder = new TextDecoder(isBigEndian ? 'utf-16be' : 'utf-16le');
    return (chunk) => decoder.decode(chunk, { stream: true });
  }
  // Several times as fast as a TextDecoder. The byte order mark that it leaves is trimmed as white space.
  const decoder = new StringDecoder('utf8');
  return (chunk) => decoder.write(chunk);
}
