import { mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSecretFiles } from './secret-files.js';

async function fileWith(content) {
  const path = join(await mkdtemp(join(process.env.TEST_SCRATCH, 'secret-')), 'value');
  await writeFile(path, content);
  return path;
}

test.each([
  ['no line end', 'abc='],
  ['a line feed', 'abc=\n'],
  ['a byte order mark and CRLF', '\ufeffabc=\r\n\r\n'],
  ['UTF-16', Buffer.from('\ufeffabc=\r\n', 'utf16le')],
])('a file with %s gives its value', async (_how, content) => {
  const env = { GATEHOUSE_MASTER_KEY: '', GATEHOUSE_MASTER_KEY_FILE: await fileWith(content) };
  await readSecretFiles(env);
  expect(env).toEqual({ GATEHOUSE_MASTER_KEY: 'abc=' });
});

test('a missing or empty file is refused, as is a value given both ways', async () => {
  const empty = await fileWith('\n');
  await expect(readSecretFiles({ DATABASE_URL_FILE: empty })).rejects.toThrow(
    `DATABASE_URL_FILE: ${empty} is empty`,
  );
  await expect(readSecretFiles({ DATABASE_URL_FILE: `${empty}.gone` })).rejects.toThrow(
    /DATABASE_URL_FILE: .*no such file/,
  );
  await expect(readSecretFiles({ DATABASE_URL_FILE: empty, DATABASE_URL: 'x' })).rejects.toThrow('keep one');
});
