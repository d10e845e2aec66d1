import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { InputError } from '../core/model/errors.js';
import { decodeText } from '../core/text/read-text-file.js';

const MAX_INPUT_BYTES = 512 * 1024;

/** A secret is never an argument, where shell history and the process list would show it. */
export function readHidden(prompt: string): Promise<string> {
  return process.stdin.isTTY ? askHidden(prompt) : readInput();
}

async function askHidden(prompt: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const terminal = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write(prompt);
  terminal.once('SIGINT', () => process.exit(130));
  try {
    return await terminal.question('');
  } finally {
    terminal.close();
    process.stderr.write('\n');
  }
}

/** The line end that `echo` or an editor adds is not part of the value. */
async function readInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > MAX_INPUT_BYTES) throw new InputError('The value is larger than 512 KiB.');
    chunks.push(chunk);
  }
  const text = decodeText(Buffer.concat(chunks));
  // Nor are the blank lines after a value of one line.
  return /^([^\r\n]*)[\r\n]\s*$/.exec(text)?.[1] ?? text.replace(/\r?\n$/, '');
}
