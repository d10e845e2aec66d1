import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { codeOf, InputError, messageOf } from '../model/errors.js';

const MAX_FILE_MIB = 16;

const READ_PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
};

/** Reads a file that a person saved, in whatever encoding and line ends their editor chose. */
export async function readTextFile(path: string, maxMib = MAX_FILE_MIB): Promise<string> {
  return plainText(await readBytes(path, maxMib));
}

export async function readBytes(path: string, maxMib = MAX_FILE_MIB): Promise<Buffer> {
  const limit = maxMib * 1024 * 1024;
  const bytes = await buffer(createReadStream(path, { end: limit })).catch((error: unknown) => {
    throw new InputError(`Cannot read ${path}: ${READ_PROBLEMS[codeOf(error) ?? ''] ?? messageOf(error)}.`);
  });
  if (bytes.length > limit) throw new InputError(`Cannot read ${path}: it is larger than ${maxMib} MiB.`);
  return bytes;
}

/** With line feeds for line ends, and without the Ctrl-Z with which old Windows tools end a file. */
export function plainText(bytes: Uint8Array): string {
  const text = decodeText(bytes).replaceAll(/\r\n?/g, '\n');
  return text.endsWith('\x1a') ? text.slice(0, -1) : text;
}

export function decodeText(bytes: Uint8Array): string {
  return decode(encodingOf(bytes), bytes);
}

export function encodingOf(bytes: Uint8Array): 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252' {
  const [first, second] = bytes;
  // Without a byte order mark, UTF-16 shows in the zero half of its first ASCII character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || first === 0) return 'utf-16be';
  return isUtf8(bytes) ? 'utf-8' : 'windows-1252';
}

function decode(encoding: string, bytes: Uint8Array): string {
  // Streaming avoids a shortcut in some Node releases that reads Windows-1252 as Latin-1.
  const decoder = new TextDecoder(encoding);
  return decoder.decode(bytes, { stream: true }) + decoder.decode();
}
