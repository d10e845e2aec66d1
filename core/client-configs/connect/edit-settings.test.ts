import { diffChars } from 'diff';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { decodeText } from '../../text/read-text-file.js';
import { clientNamed, CLIENTS } from '../clients.js';
import { draftsOf, findEntries } from '../import/read-drafts.js';
import { userFilesOf } from '../places.js';
import { parseSettings } from '../settings-text.js';
import { SettingsFile } from './edit-settings.js';
import { entryFor, snippetFor } from './snippet.js';

const ENTRY = { url: 'http://127.0.0.1:8787/mcp', headers: { Authorization: 'Bearer new' } };
const edit = (client, bytes, entry = ENTRY) =>
  new SettingsFile(clientNamed(client), Buffer.from(bytes), 'file').withEntry('gatehouse', entry);

/** The old bytes, with one run of new ones somewhere in them. */
function expectOneInsertion(old, edited) {
  const same = old.findIndex((byte, at) => byte !== edited[at]);
  const rest = old.subarray(same === -1 ? old.length : same);
  expect(edited.length).toBeGreaterThan(old.length);
  expect(edited.subarray(edited.length - rest.length)).toEqual(rest);
}

const JSON_TEXT =
  '// Café\n{\n\t"id": 12345678901234567891, /* odd */ "list": [1,2,],\n\t"mcpServers": { // mine\n\t\t"a": {"command":"a"} // last\n\t},\n}';
const TOML_TEXT =
  '# Café\nmodel   = "m"\ntext = """\n[mcp_servers.gatehouse]\n"""\n\n[mcp_servers.a] # mine\ncommand = "a"';

describe.each([
  ['cursor', JSON_TEXT, 'mcpServers'],
  ['codex', TOML_TEXT, 'mcp_servers'],
])("%s's file", (client, text, section) => {
  test.each([
    ['UTF-8', Buffer.from(text)],
    ['a byte order mark and CRLF', Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(text, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(text, 'latin1')],
  ])('in %s gains the entry and keeps every byte', (_form, old) => {
    const edited = edit(client, old);
    expectOneInsertion(old, edited);
    const decoded = decodeText(edited);
    expect(parseSettings(decoded, 'file')[section]).toEqual({ a: { command: 'a' }, gatehouse: ENTRY });
    expect(new Set(decoded.match(/\r?\n/g)).size).toBe(1);
    expect(edit(client, edited)).toEqual(edited);
  });

  test('a new token changes the token alone', () => {
    const before = edit(client, text, { ...ENTRY, headers: { Authorization: 'Bearer 123' } }).toString();
    const changes = diffChars(before, edit(client, before).toString()).filter(
      ({ added, removed }) => added || removed,
    );
    expect(changes.map(({ value }) => value)).toEqual(['123', 'new']);
  });
});

test.each([
  ['cursor', ''],
  ['cursor', '// only a comment'],
  ['cursor', '{}'],
  ['cursor', '{"mcpServers":{}}'],
  ['cursor', '{ /* a */ "mcpServers": {\n  // none yet\n} }'],
  ['zed', '{\n  // Mine\n  "theme": "dark"\n}\n'],
  ['codex', ''],
  ['codex', '[mcp_servers]\na = { command = "a" }\n'],
  ['codex', 'mcp_servers = { a = { command = "a" } }\n'],
  ['codex', 'mcp_servers = {}'],
])('%s: %j gains the entry', (client, text) => {
  const edited = edit(client, text);
  expectOneInsertion(Buffer.from(text), edited);
  expect(parseSettings(edited.toString(), 'file')[clientNamed(client).section].gatehouse).toEqual(ENTRY);
});

test("an older entry's connection is replaced, and its other settings and its neighbours stay", () => {
  const old =
    '[mcp_servers.gatehouse]\ncommand = "old"\ntool_timeout_sec = 90\n\n# About b\n[mcp_servers.b]\ncommand = "b"\n[mcp_servers.gatehouse.env]\nA = "1"\n';
  const edited = edit('codex', old).toString();
  expect(parseSettings(edited, 'file').mcp_servers.gatehouse).toEqual({ ...ENTRY, tool_timeout_sec: 90 });
  expect(edited).toContain('\n\n# About b\n[mcp_servers.b]\ncommand = "b"\n');
});

test('a file that cannot be understood is refused', () => {
  expect(() => edit('cursor', '{"mcpServers": {')).toThrow('file:1:17');
  expect(() => edit('cursor', '{"mcpServers": []}')).toThrow('not an object');
  expect(() => edit('codex', 'a = ')).toThrow('not valid TOML');
});

test('any settings gain the entry by one insertion', () => {
  const settings = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 4 });
  fc.assert(
    fc.property(
      settings,
      fc.option(settings, { nil: undefined }),
      fc.constantFrom(0, 2, '\t'),
      (others, mcpServers, indent) => {
        const old = Buffer.from(JSON.stringify({ ...others, mcpServers }, undefined, indent));
        const edited = edit('cursor', old);
        expectOneInsertion(old, edited);
        expect(JSON.parse(edited.toString()).mcpServers.gatehouse).toEqual(ENTRY);
      },
    ),
    { seed: 11, numRuns: 200 },
  );
});

describe('snippets', () => {
  const url = 'https://gateway.example/toolsets/support/mcp?mode=compact';
  const link = { name: 'gatehouse', url, token: 'gth_mcp_a', program: ['gatehouse'] };
  const headers = { Authorization: 'Bearer gth_mcp_a' };

  test.each([
    [
      'claude-desktop',
      'mcpServers',
      { command: 'gatehouse', args: ['stdio'], env: { GATEHOUSE_URL: url, GATEHOUSE_TOKEN: 'gth_mcp_a' } },
    ],
    ['claude-code', 'mcpServers', { type: 'http', url, headers }],
    ['cursor', 'mcpServers', { url, headers }],
    ['VS Code', 'servers', { type: 'http', url, headers }],
    ['windsurf', 'mcpServers', { serverUrl: url, headers }],
    ['cline', 'mcpServers', { type: 'streamableHttp', url, headers }],
    ['zed', 'context_servers', { url, headers }],
    ['gemini', 'mcpServers', { type: 'http', url, headers }],
    ['codex', 'mcp_servers', { url, http_headers: headers }],
    ['opencode', 'mcp', { type: 'remote', url, headers }],
  ])('%s', (client, section, gatehouse) => {
    expect(parseSettings(snippetFor(clientNamed(client), link).text, 'snippet')).toEqual({
      [section]: { gatehouse },
    });
  });

  test('with no token, each holds the URL alone and says how to sign in', () => {
    for (const client of CLIENTS) {
      const { text, notes } = snippetFor(client, { ...link, token: undefined });
      expect(text).toContain(url);
      expect(text).not.toMatch(/headers|TOKEN/);
      expect(notes.join()).toContain('sign in');
    }
  });

  test('an import passes over our own entry, whatever its name', () => {
    for (const client of CLIENTS)
      for (const bridged of [false, true]) {
        const settings = JSON.stringify({
          [client.section]: { work: entryFor(client, { ...link, bridged }) },
        });
        expect(draftsOf(findEntries(settings, 'file', { variables: {} })).skipped[0].reason).toContain(
          'itself',
        );
      }
  });
});

test.each([
  [
    'claude-desktop',
    'darwin',
    '/Users/dev',
    {},
    '/Users/dev/Library/Application Support/Claude/claude_desktop_config.json',
  ],
  ['vscode', 'win32', 'C:\\dev', { APPDATA: 'D:\\Roaming' }, 'D:\\Roaming\\Code\\User\\mcp.json'],
  ['zed', 'darwin', '/Users/dev', {}, '/Users/dev/.config/zed/settings.json'],
  ['opencode', 'linux', '/home/dev', { XDG_CONFIG_HOME: '/config' }, '/config/opencode/opencode.json'],
  ['codex', 'linux', '/home/dev', { CODEX_HOME: '/codex' }, '/codex/config.toml'],
])('where %s keeps its file on %s', (client, platform, home, env, file) => {
  expect(userFilesOf(clientNamed(client), { platform, home, env })[0]).toBe(file);
});
