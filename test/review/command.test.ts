import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEntries } from '../../cli/review/files.js';
import { InputError } from '../../core/model/errors.js';
import { serversIn } from '../../scanner/review/lists.js';
import { gatehouse, gatewayForTest, withTestDefaults } from '../support/gateway.js';
import { IMAGE, worldWith } from './world.js';

/** Writes files into a new folder, and runs the command there. */
async function review(args: string[], files: Record<string, unknown>, endpoints = { npm: 'off' }) {
  const cwd = await mkdtemp(join(process.env.TEST_SCRATCH, 'review-'));
  const all = { 'config.json': withTestDefaults({ scanner: { endpoints } }), ...files };
  for (const [path, content] of Object.entries(all)) {
    await mkdir(join(cwd, path, '..'), { recursive: true });
    await writeFile(
      join(cwd, path),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  }
  return gatehouse(['review', '--config', 'config.json', ...args], { cwd });
}

test('APPROVE exits with 0, and prints Markdown for a pull request', async () => {
  const world = worldWith((w) => w.toolhive());
  const { endpoints } = await world.publish();
  const folder = 'registries/toolhive/servers/notes';
  const saved = Buffer.from(
    `\ufeff${JSON.stringify(world.json(), undefined, 2).replaceAll('\n', '\r\n')}`,
    'utf16le',
  );
  const files = { [`${folder}/server.json`]: saved, [`${folder}/icon.svg`]: '<svg/>' };
  const { code, stdout, stderr } = await review(
    [`${folder}/server.json`, '--profile', 'toolhive'],
    files,
    endpoints,
  );
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/^## MCP Server Review\n/);
  expect(stdout).toContain('**Verdict**: APPROVE\n');
  expect(stdout).toContain('| Its licence is permissive | required | Pass | MIT. |');
});

test('REJECT exits with 1, for a bare package too', async () => {
  const { endpoints } = await worldWith((w) => (w.repository.about.license = null)).publish();
  const { code, stdout } = await review(['npm:notes-mcp', '--json'], {}, endpoints);
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: 'REJECT',
    findings: [{ rule: 'license', severity: 'required', message: 'The repository has no licence.' }],
    unchecked: [],
  });
});

test('--against with --offline compares two files, and says what the verdict covers', async () => {
  const files = {
    'old.json': { server: worldWith().json() },
    'new.json': worldWith((w) => (w.pkg.version = 'latest')).json(),
  };
  const { code, stdout } = await review(['new.json', '--against', 'old.json', '--offline'], files);
  expect(code).toBe(1);
  expect(stdout).toContain('**Verdict**: REQUEST_CHANGES (the file alone)');
  expect(stdout).toContain('### What changed\n\n- `notes-mcp` goes from `1.2.0` to `latest`.');
});

test('a list gets a verdict for each server, and the worst for the whole', async () => {
  const servers = [worldWith().json(), { ...worldWith().json(), name: 'acme/jots', version: 'one' }];
  const { code, stdout } = await review(['list.json', '--offline', '--json'], {
    'list.json': { data: { servers } },
  });
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({
    verdict: 'REQUEST_CHANGES',
    findings: [{ server: 'acme/jots', rule: 'semantic-version' }],
    reviews: [{ verdict: 'APPROVE' }, { verdict: 'REQUEST_CHANGES' }],
  });
});

test("an array, a registry's page and ToolHive's older bundle are lists too", async () => {
  const server = worldWith().json();
  for (const list of [[server], { servers: [{ server, _meta: {} }] }])
    expect(serversIn(list)).toEqual([server]);
  expect(serversIn(server)).toBeUndefined();

  const common = { description: 'Notes', tools: ['add_note'] };
  const bundle = {
    last_updated: '2026-02-18T00:00:00Z',
    servers: {
      notes: {
        ...common,
        image: IMAGE,
        transport: 'stdio',
        env_vars: [{ name: 'NOTES_TOKEN' }],
        provenance: { signer_identity: 'ci' },
      },
    },
    remote_servers: { jots: { ...common, url: 'https://acme.example', transport: 'sse' } },
  };
  const { reviewer } = await worldWith().publish();
  const reviews = await Promise.all(
    serversIn(bundle).map((serverJson) => reviewer.review({ serverJson, offline: true })),
  );
  expect(reviews).toMatchObject([
    {
      server: { name: 'io.github.stacklok/notes', type: 'container' },
      findings: [{ rule: 'secrets-marked' }],
    },
    { server: { name: 'io.github.stacklok/jots', type: 'remote' }, findings: [] },
  ]);
});

test('an unreadable file exits with 2, and names the cause', async () => {
  const ran = await review(['server.json', '--offline'], { 'server.json': '{"name": "acme/notes",}' });
  const message = 'Cannot review server.json: it is not valid JSON at line 1, column 23: remove the comma';
  expect(ran).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });

  const file = join(process.env.TEST_SCRATCH, 'review-client-config.json');
  await writeFile(file, '{"mcpServers": {}}');
  await expect(readEntries(file)).rejects.toEqual(
    new InputError(`Cannot review ${file}: this is not a server.json: it has no name.`),
  );
});

test('an admin gets a review through the API', async () => {
  const world = worldWith();
  const { endpoints } = await world.publish();
  const gateway = await gatewayForTest({ config: { scanner: { endpoints } } });
  const post = (body) => gateway.api('POST', '/reviews', body);

  expect(await post({ serverJson: world.json() })).toMatchObject({ verdict: 'APPROVE', unchecked: [] });
  expect(await post({ npm: 'notes-mcp@9.0.0' })).toMatchObject({
    verdict: 'REQUEST_CHANGES',
    findings: [{ rule: 'package-published' }],
  });
  await expect(post({})).rejects.toThrow(/400 .*exactly one of/);
  await expect(post({ serverJson: {} })).rejects.toThrow(/400 .*has no name/);
  await expect(post({ npm: 'not a name' })).rejects.toThrow(/400 .*Cannot review that/);

  const token = await gateway.token('auditor', { kind: 'api', roles: ['auditor'] });
  const refused = await fetch(`${gateway.url}/api/v1/reviews`, {
    method: 'POST',
    headers: { authorization: `Bearer ${token}` },
  });
  expect(refused.status).toBe(403);
});
