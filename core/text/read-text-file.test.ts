import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readFileIfPresent } from '../config/data-folder.js';
import { readTextFile } from './read-text-file.js';

const TEXT = 'clé\nline two\n';

test.each([
  ['UTF-8 with a byte order mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT.replaceAll('\n', '\r\n')}`, 'utf16le')],
  ['big-endian UTF-16 with no mark', Buffer.from(TEXT, 'utf16le').swap16()],
  ['Windows-1252 with a closing Ctrl-Z', Buffer.from(`${TEXT}\x1a`, 'latin1')],
  ['carriage returns', Buffer.from(TEXT.replaceAll('\n', '\r'))],
])("a person's file and a restored key are read from %s", async (_form, bytes) => {
  const file = join(mkdtempSync(join(process.env.TEST_SCRATCH, 'text-')), 'file');
  writeFileSync(file, bytes);
  expect([await readTextFile(file), await readFileIfPresent(file)]).toEqual([TEXT, TEXT]);
});
