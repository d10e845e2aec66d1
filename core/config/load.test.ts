import { mkdtemp, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { loadConfig } from './load.js';

const TEXT =
  'servers:\n  notes:\n    command: node\n    args: [café €]\n    mounts: [{ from: ./work, to: /work }]\n';

async function load(content, env = {}) {
  const file = join(await mkdtemp(join(process.env.TEST_SCRATCH, 'config-')), 'gatehouse.yaml');
  await writeFile(file, content);
  return loadConfig(file, env);
}

test.each([
  ['UTF-8', TEXT],
  ['a byte order mark and CRLF', `\uFEFF${TEXT.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends', TEXT.replaceAll('\n', '\r')],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['big-endian UTF-16 with no mark', Buffer.from(TEXT, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from(TEXT.replace('€', '\u0080'), 'latin1')],
  [
    'JSON with tabs and a trailing comma',
    '{\n\t"servers": {"notes": {"command": "node", "args": ["café €"],\n\t"mounts": [{"from": "work", "to": "/work"}],}}}',
  ],
])('a file saved as %s is read, with paths starting at the file', async (_how, content) => {
  const { config, path } = await load(content);
  expect(config.servers.notes).toMatchObject({
    args: ['café €'],
    mounts: [{ from: join(dirname(path), 'work'), write: false }],
  });
});

test('values for a process keep their spelling', async () => {
  const { config } = await load(
    'servers:\n  a:\n    command: x\n    args: [1.10, 007, 1e3]\n    env: { ID: 12345678901234567890, ON: True, NONE: }\n',
  );
  expect(config.servers.a).toMatchObject({
    args: ['1.10', '007', '1e3'],
    env: { ID: '12345678901234567890', ON: 'True', NONE: '' },
  });
});

test('an empty file, and sections whose entries are commented out, mean the defaults', async () => {
  const defaults = (await load('')).config;
  expect(defaults.listen).toEqual({ host: '127.0.0.1', port: 8787 });
  expect((await load('servers:\n  # a: { npm: x }\npolicy:\n')).config).toEqual(defaults);
});

test.each([
  ['lisen: 1\n', ':1:1: lisen: unknown key "lisen". Did you mean "listen"?'],
  ['sandbox:\n  driver: dokcer\n', ':2:3: sandbox.driver: "dokcer" is not allowed. Did you mean "docker"?'],
  ['servers:\n  My_Server: { npm: x }\n', ':2:3: servers.My_Server: a server name is'],
  [
    'servers:\n  a: { npm: x, url: "https://example.com" }\n',
    ':2:3: servers.a: a server needs exactly one of',
  ],
  ['servers:\n  a: { npm: x }\n  a: { npm: y }\n', ':3:3: the key "a" appears twice'],
  ['servers:\n  a:\n    npm: x\n    args: /workspace\n', ':4:5: servers.a.args: expected a list'],
  [
    'servers:\n  a:\n    npm: x\n    args: ["${secret:key}"]\n',
    ':4:12: servers.a.args[0]: references work only in',
  ],
  [
    'servers:\n  a:\n    npm: x\n    env: { A: "${env:UNSET}" }\n',
    ':4:12: servers.a.env.A: the environment variable UNSET is not set',
  ],
  [
    'policy:\n  rules:\n    - id: a\n      effect: allow\n      tools:\n',
    ':5:7: policy.rules[0].tools: expected a list',
  ],
  ['policy:\n  rules:\n    - { id: a }\n', ':3:7: policy.rules[0].effect: expected one of allow'],
  ['servers:\n  a:\n    npm: @scope/x\n', ':3:10: a value that starts with @ must be put in quotes'],
  ['```yaml\nlisten: 1\n```\n', ':1:1: this is a Markdown code fence'],
  ['// mine\n{ "listen": 1 }\n', ':1:1: comments start with #'],
  ['listen:\u00A01\nservers: {}\n', ':1:8: this is a no-break space'],
  [
    'policy:\n  rules: [{ id: a, effect: deny, tools: [a,\u00A0b] }]\n',
    ':2:44: policy.rules[0].tools[1]: remove the space',
  ],
  ['servers:\n\ta: 1\n', ':2:1: Tabs are not allowed'],
])('%j is refused with its place and cause', async (text, message) => {
  await expect(load(text)).rejects.toThrow(`gatehouse.yaml${message}`);
});

test('a syntax error does not repeat its line, which may hold a secret', async () => {
  const error = await load('servers:\n  a:\n    env: { KEY: "planted-secret }\n').catch((thrown) => thrown);
  expect(error.message).toMatch(/gatehouse.yaml:\d/);
  expect(error.message).not.toContain('planted-secret');
});
