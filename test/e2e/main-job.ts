import { existsSync } from 'node:fs';
import { chmod, mkdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import { ACCEPT, DECLINE, textOf } from '../support/clients.js';
import { gatewayForTest, scratchFolder } from '../support/gateway.js';

export const FILESYSTEM = '@modelcontextprotocol/server-filesystem@2026.8.31';

const POLICY = {
  rules: [
    { id: 'everyone', effect: 'allow' },
    { id: 'risky', effect: 'deny', safetyBelow: 50 },
    { id: 'destructive', effect: 'confirm', risk: ['destructive'] },
    { id: 'no-moves', effect: 'deny', servers: ['files'], tools: ['move_*'], groups: ['contractors'] },
  ],
};

/** The product's whole job, through its own commands, on the real filesystem server from npm. */
export async function doMainJob({ sandbox, expected, ...options }) {
  const folder = await scratchFolder();
  const work = join(folder, 'work');
  await mkdir(work);
  await chmod(work, 0o777);
  await writeFile(join(work, 'note.txt'), 'a note');
  const files = {
    npm: FILESYSTEM,
    args: ['/workspace'],
    mounts: [{ from: './work', to: '/workspace', write: true }],
  };
  const gateway = await gatewayForTest({
    config: { sandbox, servers: { files }, policy: POLICY },
    embedded: true,
    folder,
    ...options,
  });
  const json = async (...args) => JSON.parse((await gateway.cli([...args, '--json'])).stdout);

  const [status] = await json('server', 'list');
  expect(status).toMatchObject({
    name: 'files',
    state: 'ready',
    error: null,
    version: '2026.8.31',
    ...expected,
  });
  expect(status.safety.score).toBeGreaterThanOrEqual(80);

  const answers = [DECLINE, ACCEPT];
  const prompts = [];
  const { token } = await json('token', 'create', 'visitor', '--group', 'contractors');
  const client = await gateway.connect('visitor', {
    token,
    elicit: ({ message }) => prompts.push(message) && answers.shift(),
  });

  expect(textOf(await client.call('files__read_text_file', { path: '/workspace/note.txt' }))).toBe('a note');
  expect(prompts).toEqual([]);

  const write = () => client.call('files__write_file', { path: '/workspace/new.txt', content: 'written' });
  expect((await write()).isError).toBe(true);
  expect(existsSync(join(work, 'new.txt'))).toBe(false);
  expect((await write()).isError).toBeUndefined();
  expect(await readFile(join(work, 'new.txt'), 'utf8')).toBe('written');
  expect(prompts[1]).toMatch(/"write_file".*"files".*\/workspace\/new\.txt.*"destructive"/s);

  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(names).toContain('files__write_file');
  expect(names).not.toContain('files__move_file');
  expect(
    textOf(
      await client.call('files__move_file', { source: '/workspace/note.txt', destination: '/workspace/x' }),
    ),
  ).toContain('"no-moves"');
  expect(existsSync(join(work, 'note.txt'))).toBe(true);

  const lines = (await gateway.cli(['audit', 'search', '--format', 'jsonl'])).stdout.trim().split('\n');
  const call = { actor: 'visitor', method: 'tools/call', server: 'files' };
  expect(lines.map((line) => JSON.parse(line)).reverse()).toMatchObject([
    {
      ...call,
      tool: 'read_text_file',
      decision: 'allowed',
      outcome: 'ok',
      arguments: { path: '/workspace/note.txt' },
    },
    { ...call, tool: 'write_file', decision: 'denied', outcome: null, rules: ['destructive'] },
    { ...call, tool: 'write_file', decision: 'allowed', outcome: 'ok', confirmedBy: 'visitor' },
    { ...call, tool: 'move_file', decision: 'denied', outcome: null, rules: ['no-moves'] },
  ]);
  return gateway;
}
